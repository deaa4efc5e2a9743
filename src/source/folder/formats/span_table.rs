//! Reads spans from a table.

use anyhow::{Result, bail, ensure};

use super::{
    file::{File, Place},
    reading::{Intake, Taken},
};
use crate::{
    record::{Span, SpanNames, Telemetry},
    source::parse::{
        clock::Clock,
        number::Decimal,
        table::{Table, column},
    },
    text::counted,
};

pub(super) fn claims(file: &File<'_>) -> bool {
    let has_span_ids = || Table::find(&file.head, |row, _| column(row, &["spanid"]).is_some()).is_some();
    let is_named_so = file.name.starts_with("trace") || file.place == Place::Traces;
    file.may_be_table() && (is_named_so || file.place == Place::Alone && has_span_ids())
}

pub(super) fn read(file: &File<'_>, reading: &mut Intake<'_>) -> Taken {
    spans(&file.text()?, &mut reading.clock, &mut reading.telemetry)?;
    Ok(Some("a table of spans"))
}

fn spans(text: &str, clock: &mut Clock, telemetry: &mut Telemetry) -> Result<()> {
    let names: [&[&str]; 7] = [
        &["traceid"],
        &["spanid"],
        &["parentid", "parentspanid"],
        &["component", "service", "servicename"],
        &["operation", "operationname", "name"],
        &["start", "starttime"],
        &["durationms"],
    ];
    if text.trim().is_empty() {
        return Ok(());
    }
    let Some((table, columns)) = Table::with_columns(text, names) else {
        bail!("found no header with the columns `trace_id,span_id,parent_id,component,operation,start,duration_ms`");
    };
    let [trace, id, parent, component, operation, start, duration] = columns;
    let status = column(&table.header, &["error", "status"]);
    let top = || table.rows().map_while(Result::ok).take(1000);
    // A date that begins with its year has no order to learn, so the search ends there.
    clock.learn_order(top().map(|row| row.cell(start).to_owned()).take_while(|cell| cell.get(4..5) != Some("-")));
    let usual = if table.separator == b',' { Decimal::Point } else { Decimal::Unknown };
    let decimal = top().find_map(|row| Decimal::shown_by(row.cell(duration))).unwrap_or(usual);
    let (mut finished, mut unfinished) = (0, 0);
    for row in table.rows() {
        let row = row?;
        if row.width() == 1 || table.is_cut_off(&row) {
            continue;
        }
        if row.cell(duration).is_empty() {
            unfinished += 1;
            continue;
        }
        finished += 1;
        let duration_ms = decimal.read(row.cell(duration)).map_err(|error| table.error_at(&row, error))?;
        let is_plain_duration = (0.0..f64::INFINITY).contains(&duration_ms) && !row.cell(duration).ends_with('s');
        if row.cell(component).is_empty() || !is_plain_duration {
            return Err(table.error_at(&row, "a span needs a component, and a duration_ms that is a plain number"));
        }
        let span = Span {
            names: SpanNames::new(row.cell(trace), row.cell(id), row.cell(parent), row.cell(operation)),
            start: clock.read(row.cell(start)).map_err(|error| table.error_at(&row, error))?.as_millisecond(),
            duration_ms,
            failed: status.is_some_and(|at| is_failure(row.cell(at))),
        };
        telemetry.add_span(row.cell(component), span);
    }
    if unfinished > 0 {
        ensure!(finished > 0, "no span has a duration_ms");
        telemetry.notes.push(format!("Left out for having no duration_ms: {}.", counted(unfinished, "span")));
    }
    Ok(())
}

fn is_failure(status: &str) -> bool {
    status.eq_ignore_ascii_case("true") || status.eq_ignore_ascii_case("error")
}
