//! Guests in a browser: their admission, their games, and all that guards the port.

mod admission;
mod browser;
mod games;
mod guards;
mod house;
