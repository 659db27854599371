-- Times are now the server's uptime: it goes on from uptime.beat_at, and stands still in an outage.
-- Only matches.paired_at and uptime.wall_at are by the wall clock.
ALTER TABLE uptime ADD COLUMN wall_at BIGINT NOT NULL DEFAULT 0;
UPDATE uptime SET wall_at = beat_at;
ALTER TABLE uptime DROP COLUMN up_since;

CREATE TABLE processes (
    name TEXT PRIMARY KEY,
    beat_at BIGINT NOT NULL,
    up_since BIGINT NOT NULL
);

-- Each player's last request about an open match, and the process that took it.
CREATE TABLE attendance (
    game TEXT NOT NULL,
    seat BIGINT NOT NULL,
    heard_at BIGINT NOT NULL,
    process TEXT,
    PRIMARY KEY (game, seat)
);
INSERT INTO attendance (game, seat, heard_at)
SELECT seats.game, seat, (SELECT beat_at FROM uptime)
FROM seats JOIN matches ON matches.game = seats.game WHERE reason IS NULL;

-- Copies of what the referee's notes say, for queries.
ALTER TABLE matches ADD COLUMN listening BIGINT NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN dormant BIGINT NOT NULL DEFAULT 0;
CREATE INDEX attended_matches ON matches (game) WHERE reason IS NULL AND dormant = 0;
UPDATE matches SET listening = 1 WHERE reason IS NULL;
-- Who had asked for the referee was not noted, and an app does not ask twice.
UPDATE matches SET notes = '{"is_supervised":true,"seats":[{"appeal":"absence"},{"appeal":"absence"}]}'
WHERE reason IS NULL AND supervised = 1;

-- The deviation grows from here on.
ALTER TABLE accounts ADD COLUMN rated_at BIGINT NOT NULL DEFAULT 0;
UPDATE accounts SET rated_at = COALESCE((
    SELECT MAX(paired_at) FROM seats JOIN matches ON matches.game = seats.game
    WHERE seats.account = accounts.id AND rating_after IS NOT NULL
), 0);
