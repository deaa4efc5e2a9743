//! Brings the stored alerts in line with what Alertmanager lists.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;

use super::{database::Store, sql::values};

// The values of the column `listed`, beside 0 for an alert that may have come from another sender.
const LISTED: i64 = 1;
const SILENCED: i64 = 2;

impl Store {
    /// `silenced` has each alert that Alertmanager holds, by fingerprint. One that it has listed before has ended if it
    /// was last heard of before `ended`. This gives the targets on which an alert began or ceased to count.
    pub(crate) async fn take_alert_states(
        &self,
        silenced: &BTreeMap<String, bool>,
        ended: Timestamp,
        now: Timestamp,
    ) -> Result<Vec<String>> {
        let mut transaction = self.writer.begin().await?;
        // Replicas lock rows in one order, or they would deadlock.
        let sql = "SELECT target, key, fingerprint, listed, received_at FROM alerts
            WHERE (firing = 1 OR listed = 2) AND fingerprint IS NOT NULL ORDER BY target, key";
        let rows: Vec<(String, String, String, i64, i64)> = transaction.rows(sql, values![]).await?;
        let mut changed = Vec::new();
        for (target, key, fingerprint, listed, heard_at) in rows {
            let (change, counts) = match (silenced.get(&fingerprint), listed) {
                (Some(true), SILENCED) => continue,
                (Some(true), _) => ("firing = 0, listed = 2", true),
                // Alertmanager may not send it again for hours after its silence.
                (Some(false), SILENCED) => {
                    ("firing = 1, listed = 1, unread = 1, untold_since = $3, received_at = $3", true)
                }
                (Some(false), _) => ("listed = 1, received_at = $3", false),
                (None, SILENCED) => ("listed = 0", false),
                (None, LISTED) if heard_at < ended.as_millisecond() => ("firing = 0", true),
                (None, _) => continue,
            };
            // A webhook that has come since Alertmanager was asked knows better.
            let sql = format!("UPDATE alerts SET {change} WHERE target = $1 AND key = $2 AND received_at <= $3");
            transaction.run(&sql, values![&target, &key, now]).await?;
            if counts && !changed.contains(&target) {
                changed.push(target);
            }
        }
        transaction.commit().await?;
        Ok(changed)
    }
}
