mod archive;
mod front;
mod links;
mod profile;
mod stored;
