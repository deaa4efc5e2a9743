//! Makes one reading of two, and one component of several names.

use std::{collections::HashSet, sync::Arc};

use super::Telemetry;

impl Telemetry {
    /// Adds what another source has read.
    pub(crate) fn absorb(&mut self, part: Self) {
        let Self {
            series,
            logs,
            calls,
            changes,
            alerts,
            standing_alerts,
            blind_spots,
            lost_sources,
            notes,
            unread,
            unmatched,
            spans,
            conditions,
            log_origin,
            cluster,
            addresses,
            closer,
            earlier,
            files,
            written_at,
            kept,
            asked_about,
            instances: _,
            bygones: _,
            examined: _,
            products: _,
        } = part;
        self.files.extend(files);
        if earlier.lock().is_saved {
            self.earlier = earlier;
        }
        self.asked_about = self.asked_about.or(asked_about);
        self.written_at = self.written_at.max(written_at);
        self.kept = self.kept.take().or(kept);
        self.addresses.extend(addresses);
        self.closer = Arc::new(self.closer.joined(&closer));
        self.cluster = self.cluster.take().or(cluster);
        self.conditions.extend(conditions);
        self.log_origin = self.log_origin.take().or(log_origin);
        for (component, spans) in spans {
            self.spans.entry(component).or_default().absorb(spans);
        }
        self.series.extend(series);
        for (component, lines) in logs {
            self.add_log(component, lines);
        }
        self.calls.extend(calls);
        if let Some(changes) = changes {
            self.changes.get_or_insert_default().extend(changes);
        }
        self.alerts.extend(alerts);
        self.standing_alerts.extend(standing_alerts);
        self.blind_spots.extend(blind_spots);
        self.lost_sources.extend(lost_sources);
        self.notes.extend(notes);
        self.unread.extend(unread);
        self.unmatched.extend(unmatched);
    }

    /// Adds a closer look. A whole log replaces the part that was read, and anything else that is known already is left out.
    pub(crate) fn take_in(&mut self, fetched: Self) {
        let names: HashSet<String> = self.series.iter().map(|series| series.name.clone()).collect();
        self.series.extend(fetched.series.into_iter().filter(|series| !names.contains(&series.name)));
        self.logs.extend(fetched.logs);
        for (component, spans) in fetched.spans {
            let known = self.spans.entry(component).or_default();
            let traces: HashSet<_> = known.iter().map(|span| span.trace().to_owned()).collect();
            known.extend(spans.iter().filter(|span| !traces.contains(span.trace())).cloned());
        }
        self.calls.extend(fetched.calls);
        self.conditions.extend(fetched.conditions);
        if let Some(changes) = fetched.changes {
            self.changes.get_or_insert_default().extend(changes);
        }
    }

    /// Files what has another name under its workload. A series keeps that name as its instance.
    pub(crate) fn rename(&mut self, workload: impl Fn(&str) -> Option<String>) {
        let rename = |name: &mut String| workload(name).map(|workload| std::mem::replace(name, workload));
        for series in &mut self.series {
            if let Some(instance) = rename(&mut series.component) {
                series.placement.instance = Some(instance);
            }
        }
        let callers = self.series.iter_mut().filter_map(|series| series.caller.as_mut());
        let calls = self.calls.iter_mut().flat_map(|(caller, callee)| [caller, callee]);
        let changes = self.changes.iter_mut().flatten().map(|change| &mut change.component);
        let alerts = self.alerts.iter_mut().filter_map(|alert| alert.component.as_mut());
        for name in callers.chain(calls).chain(changes).chain(alerts).chain(self.addresses.values_mut()) {
            rename(name);
        }
        for (component, lines) in std::mem::take(&mut self.logs) {
            self.add_log(workload(&component).unwrap_or(component), lines);
        }
        for (component, spans) in std::mem::take(&mut self.spans) {
            self.spans.entry(workload(&component).unwrap_or(component)).or_default().absorb(spans);
        }
    }
}
