//! An incident for a terminal: its state, what to type to decide it, then its report.

use super::printable;
use crate::record::{Incident, counted, name_of};

impl Incident {
    /// One line of a list.
    pub(crate) fn to_line(&self) -> String {
        let status = if self.needs_decision && self.is_open() { "DECIDE".into() } else { name_of(self.status) };
        let opened = self.opened_at.strftime("%F %H:%MZ");
        printable(&format!(
            "{}  {status:<9}  {:<8}  {opened}  {}  {}",
            self.id,
            self.severity.as_str(),
            self.target,
            self.summary
        )) + "\n"
    }

    pub(crate) fn to_text(&self, parked: usize) -> String {
        let acknowledged = self.acknowledged.iter().map(|ack| format!("Acknowledged by {}. {}", ack.by, ack.note));
        let decided = self.decisions.iter().map(|made| {
            format!("{} decided for {}, not {}. {}", made.signature.by, made.chosen, made.rejected, made.signature.note)
        });
        let marked = self.feedback.iter().map(|mark| {
            format!("{} marked the diagnosis {}. {}", mark.signature.by, name_of(mark.diagnosis), mark.signature.note)
        });
        let refused = (parked > 0).then(|| {
            format!("{} could not be delivered. See `forkdx incidents notifications`.", counted(parked, "notification"))
        });
        let to_decide = self.report.unresolved_conflicts().map(|conflict| {
            format!(
                "To decide: forkdx incidents resolve {} {} a (or b, for the second side below)",
                self.id, conflict.conflict_id
            )
        });
        let state: String = acknowledged
            .chain(decided)
            .chain(marked)
            .chain(refused)
            .chain(to_decide)
            .map(|line| printable(line.trim_end()) + "\n")
            .collect();
        format!("{}{state}\n{}", self.to_line(), self.report.to_text())
    }
}
