mod front;
mod links;
mod profile;
