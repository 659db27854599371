-- One schema serves SQLite and PostgreSQL, so it keeps to the types that both decode alike.
-- Times are milliseconds since 1970. Flags are 0 or 1.

-- Updating a row here numbers something and, until the commit, locks out all others who would.
CREATE TABLE counters (
    name TEXT PRIMARY KEY,
    value BIGINT NOT NULL
);
INSERT INTO counters (name, value) VALUES ('account', 0), ('ticket', 0);

-- Nobody's absence is counted from before up_since.
CREATE TABLE uptime (
    beat_at BIGINT NOT NULL,
    up_since BIGINT NOT NULL,
    server_key TEXT
);
INSERT INTO uptime (beat_at, up_since) VALUES (0, 0);

-- A deleted account keeps its row, for its opponents' history, with no name and no password.
CREATE TABLE accounts (
    id BIGINT PRIMARY KEY,
    username TEXT NOT NULL,
    folded_name TEXT UNIQUE,
    password_hash TEXT NOT NULL,
    banned BIGINT NOT NULL DEFAULT 0,
    rating DOUBLE PRECISION NOT NULL,
    deviation DOUBLE PRECISION NOT NULL,
    volatility DOUBLE PRECISION NOT NULL,
    games BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX accounts_by_rating ON accounts (rating) WHERE games > 0;

CREATE TABLE sessions (
    token_hash TEXT PRIMARY KEY,
    account BIGINT NOT NULL REFERENCES accounts (id),
    address TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    relay_key TEXT,
    -- Where that key is to be found, as JSON.
    relay TEXT,
    relay_at BIGINT
);
CREATE INDEX sessions_by_account ON sessions (account);
CREATE INDEX sessions_by_relay_time ON sessions (relay_at);

CREATE TABLE attempts (
    subject TEXT PRIMARY KEY,
    count BIGINT NOT NULL,
    resets_at BIGINT NOT NULL
);

-- Apart from the tickets, so that heartbeats and pairings never wait for each other's locks.
CREATE TABLE presence (
    account BIGINT PRIMARY KEY,
    seen_at BIGINT NOT NULL
);

CREATE TABLE matches (
    game TEXT PRIMARY KEY,
    pairing BYTEA NOT NULL,
    log BYTEA,
    -- The referee's notes, as JSON.
    notes TEXT NOT NULL,
    revision BIGINT NOT NULL,
    supervised BIGINT NOT NULL DEFAULT 0,
    review_at BIGINT,
    paired_at BIGINT NOT NULL,
    -- Set once, with the ruling.
    reason TEXT,
    winner TEXT
);
CREATE INDEX matches_by_review_time ON matches (review_at) WHERE review_at IS NOT NULL;

CREATE TABLE tickets (
    number BIGINT PRIMARY KEY,
    account BIGINT NOT NULL REFERENCES accounts (id),
    player_key TEXT NOT NULL,
    -- Tickets are paired within a pool: the same terms, and the same two friends if any.
    pool TEXT NOT NULL,
    terms TEXT NOT NULL,
    rated BIGINT NOT NULL,
    bot BIGINT NOT NULL,
    state TEXT NOT NULL,
    game TEXT,
    queued_at BIGINT NOT NULL
);
CREATE UNIQUE INDEX one_live_ticket ON tickets (account) WHERE state IN ('waiting', 'paired');
CREATE INDEX waiting_tickets ON tickets (pool, number) WHERE state = 'waiting';

CREATE TABLE seats (
    game TEXT NOT NULL REFERENCES matches (game),
    seat BIGINT NOT NULL,
    account BIGINT NOT NULL REFERENCES accounts (id),
    ticket BIGINT NOT NULL,
    colour TEXT,
    rating_before BIGINT,
    rating_after BIGINT,
    requeued BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (game, seat)
);
CREATE INDEX seats_by_account ON seats (account, ticket);
