-- Subscriptions as version 1 wrote them. Never edit this: add a migration instead.
CREATE TABLE subscriptions (
    address TEXT NOT NULL UNIQUE,
    outlet TEXT NOT NULL,
    genre TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('on', 'dropped', 'removed'))
);
INSERT INTO subscriptions VALUES ('http://127.0.0.1:9/rss', 'Gull Gazette', 'top', 'on');
PRAGMA user_version = 1;
