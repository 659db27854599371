//! The real screens with no display, driven by their accessible labels.

mod archive;
mod computer;
mod driver;
mod guests;
mod hall;
mod ladder;
mod local;
mod openings;
mod redraw;
mod settings;
mod small;
mod study;
mod tournament;
mod training;
mod translation;
