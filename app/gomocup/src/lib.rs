//! Both ends of the Gomocup protocol: Wuzi's engine as a brain, and a manager for other brains.
#![warn(missing_docs)]

mod brain;
mod outside;
mod text;

#[doc(hidden)]
pub use brain::{Flags, serve};
pub use outside::{EngineFault, OutsideEngine};
