-- `untold_since` is set from an alert's firing until its messages are in the outbox.
ALTER TABLE alerts ADD COLUMN untold_since BIGINT;
-- `listed` is 1 once the configured Alertmanager has shown the alert, and 2 while it is silenced there.
ALTER TABLE alerts ADD COLUMN listed BIGINT NOT NULL DEFAULT 0;
-- `is_cut` is 1 if the sender has left out alerts of that group, so that this one's end may never be sent.
ALTER TABLE alerts ADD COLUMN sender_group TEXT NOT NULL DEFAULT '';
ALTER TABLE alerts ADD COLUMN is_cut BIGINT NOT NULL DEFAULT 0;
UPDATE alerts SET target = 'no target', unread = firing WHERE target = '';
UPDATE alerts SET untold_since = received_at WHERE unread = 1;
CREATE INDEX alerts_overdue ON alerts (untold_since) WHERE unread = 1;
CREATE INDEX alerts_cut ON alerts (sender_group) WHERE is_cut = 1;

-- `state` may also be superseded or dropped. A parked message was refused, and is tried again less often.
-- `is_urgent` is 1 for one that is tried even while its receiver has asked for a pause.
ALTER TABLE outbox ADD COLUMN is_urgent BIGINT NOT NULL DEFAULT 0;
-- `is_unfit` is 1 if the receiver found fault with the message itself. Later ones need not wait for it.
ALTER TABLE outbox ADD COLUMN is_unfit BIGINT NOT NULL DEFAULT 0;
ALTER TABLE outbox ADD COLUMN failing_since BIGINT;
-- A replica is sending it until then.
ALTER TABLE outbox ADD COLUMN taken_until BIGINT NOT NULL DEFAULT 0;

-- `place` stands for where a receiver's messages go, by which it is known again under a new name.
CREATE TABLE receivers (name TEXT PRIMARY KEY, place TEXT NOT NULL);
