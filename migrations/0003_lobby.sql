-- What an account's connections wait on: '' for being online, 'ticket', or a match's game. A row
-- stands for a request at each of its process's heartbeats, so that waiting costs no writes.
CREATE TABLE holds (
    account BIGINT NOT NULL,
    subject TEXT NOT NULL,
    process TEXT NOT NULL,
    PRIMARY KEY (account, subject, process)
);
CREATE VIEW held AS SELECT account, subject, beat_at FROM holds JOIN processes ON name = process;

-- When one of its sessions last ended, which closes that session's sockets.
ALTER TABLE accounts ADD COLUMN logged_out_at BIGINT;
CREATE INDEX accounts_by_logout ON accounts (logged_out_at) WHERE logged_out_at IS NOT NULL;

-- Each is one-sided: 'friend' or 'blocked'.
CREATE TABLE relations (
    account BIGINT NOT NULL REFERENCES accounts (id),
    other BIGINT NOT NULL REFERENCES accounts (id),
    kind TEXT NOT NULL,
    PRIMARY KEY (account, other)
);
CREATE INDEX relations_by_other ON relations (other);

CREATE TABLE invitations (
    code_hash TEXT PRIMARY KEY,
    expires_at BIGINT NOT NULL
);

-- A key has signed up to play the other, which may therefore reach it through a relay.
CREATE TABLE opponents (
    signer TEXT NOT NULL,
    other TEXT NOT NULL,
    met_at BIGINT NOT NULL,
    PRIMARY KEY (signer, other)
);
CREATE INDEX opponents_by_time ON opponents (met_at);

-- A ticket that names a friend is a challenge to them.
ALTER TABLE tickets ADD COLUMN friend BIGINT;
ALTER TABLE tickets ADD COLUMN declined BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tickets ADD COLUMN private BIGINT NOT NULL DEFAULT 0;
UPDATE tickets SET friend = (
    SELECT id FROM accounts
    WHERE pool LIKE '%[' || id || ',' || account || ']]' OR pool LIKE '%[' || account || ',' || id || ']]'
) WHERE state IN ('waiting', 'paired') AND pool NOT LIKE '%,null]';
CREATE INDEX waiting_by_friend ON tickets (friend, number) WHERE state = 'waiting';

-- Only the pairing says what these are, so the server fills them in for older matches as it starts,
-- and rates those by rule.
ALTER TABLE matches ADD COLUMN rule TEXT;
ALTER TABLE matches ADD COLUMN private BIGINT NOT NULL DEFAULT 1;
CREATE INDEX matches_without_rule ON matches (paired_at) WHERE rule IS NULL;
CREATE INDEX listed_matches ON matches (paired_at) WHERE reason IS NULL AND dormant = 0 AND private = 0;
-- It has had a spectator, who may still fetch it once it is over.
ALTER TABLE matches ADD COLUMN watched BIGINT NOT NULL DEFAULT 0;

CREATE TABLE ratings (
    account BIGINT NOT NULL REFERENCES accounts (id),
    rule TEXT NOT NULL,
    rating DOUBLE PRECISION NOT NULL,
    deviation DOUBLE PRECISION NOT NULL,
    volatility DOUBLE PRECISION NOT NULL,
    games BIGINT NOT NULL,
    rated_at BIGINT NOT NULL,
    PRIMARY KEY (account, rule)
);
CREATE INDEX ratings_by_rule ON ratings (rule, rating);
ALTER TABLE seats ADD COLUMN rule_before BIGINT;
ALTER TABLE seats ADD COLUMN rule_after BIGINT;
