-- Times are epoch milliseconds, and each `body` is JSON.

CREATE TABLE targets (name TEXT PRIMARY KEY, version INTEGER NOT NULL, past TEXT NOT NULL);

CREATE TABLE incidents (
    id TEXT PRIMARY KEY,
    target TEXT NOT NULL,
    opened_at INTEGER NOT NULL,
    resolved_at INTEGER,
    body TEXT NOT NULL,
    report TEXT NOT NULL,
    course TEXT NOT NULL
);
CREATE INDEX incidents_open ON incidents (target) WHERE resolved_at IS NULL;
CREATE INDEX incidents_by_age ON incidents (opened_at);

-- An unmatched alert has the target ''. `unread` is 1 from its firing until a cycle has put it into an incident.
CREATE TABLE alerts (
    target TEXT NOT NULL,
    key TEXT NOT NULL,
    firing INTEGER NOT NULL,
    unread INTEGER NOT NULL,
    received_at INTEGER NOT NULL,
    incident_id TEXT,
    body TEXT NOT NULL,
    PRIMARY KEY (target, key)
);
CREATE INDEX alerts_live ON alerts (target) WHERE firing = 1 OR unread = 1;
CREATE INDEX alerts_by_incident ON alerts (incident_id);

CREATE TABLE changes (target TEXT NOT NULL, time INTEGER NOT NULL, body TEXT NOT NULL, PRIMARY KEY (target, time, body));

-- `state` is pending, delivered, parked or shadow.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    receiver TEXT NOT NULL,
    incident_id TEXT NOT NULL,
    dedup_key TEXT NOT NULL,
    state TEXT NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    due_at INTEGER NOT NULL,
    error TEXT,
    thread TEXT,
    body TEXT NOT NULL
);
CREATE INDEX outbox_pending ON outbox (receiver, incident_id, id) WHERE state = 'pending';
CREATE INDEX outbox_by_incident ON outbox (incident_id);

CREATE TABLE silences (id TEXT PRIMARY KEY, ends_at INTEGER NOT NULL, body TEXT NOT NULL);

CREATE TABLE audit (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time INTEGER NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    incident_id TEXT,
    detail TEXT NOT NULL
);
CREATE INDEX audit_by_incident ON audit (incident_id);

CREATE TABLE model_spend (day TEXT PRIMARY KEY, tokens INTEGER NOT NULL, cost REAL NOT NULL);
