//! The real screens with no display, driven by their accessible labels.

mod driver;
mod hall;
mod local;
mod translation;
