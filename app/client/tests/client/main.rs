mod archive;
mod front;
mod links;
mod plain_peer;
mod profile;
mod stored;
