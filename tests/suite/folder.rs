//! Files as people really save them.

use forkdx::{Confidence, Outcome};

use crate::fixtures::{Folder, assert_has, demo, diagnose, timeless};

type Edit = fn(String) -> String;

fn rows(text: &str, edit: impl Fn(&mut Vec<&str>)) -> String {
    let mut lines: Vec<&str> = text.lines().collect();
    edit(&mut lines);
    lines.join("\n")
}

fn long(text: String) -> String {
    let mut lines = text.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let names = lines.next().unwrap();
    let points = lines
        .flat_map(|row| (1..row.len()).map(|at| format!("{},{},{}\n", row[0], names[at], row[at])).collect::<Vec<_>>());
    format!("time,series,value\n{}", points.collect::<String>())
}

#[tokio::test]
async fn other_spellings_of_a_file_give_the_same_report() {
    let (metrics, topology, changes, alert) = ("metrics.csv", "topology.csv", "changes.csv", "alert.json");
    let cases: [(&str, Edit); 16] = [
        (metrics, |text| text.replace(',', ";").replace('.', ",").replace('\n', "\r\n")),
        (metrics, |text| format!("\u{feff}sep=\t\n{}", text.replace(',', "\t"))),
        (metrics, |text| {
            format!("Checkout outage\nDate,2026-05-12\n\n{}\n,,\nTotal,1,2\n", text.replacen("time", "Time", 1))
        }),
        (metrics, |text| text.replace("2026-05-12T", "12.05.2026 ").replace('Z', "")),
        (metrics, |text| text.replace("2026-05-12T03", "\"May 12, 2026 5").replace('Z', " AM +02:00\"")),
        (metrics, |text| rows(&text, |lines| lines[1..].reverse())),
        (metrics, |text| rows(&text, |lines| lines.extend([lines[0], lines[7]]))),
        (metrics, |text| text.replace(',', " , ")),
        (metrics, long),
        (topology, |text| text.replace("ledger", "Ledger.").replace("fraud", "FRAUD")),
        (topology, |text| text.replace("caller,callee", "Calls in production\n\nCaller,Callee").replace(',', ";")),
        (topology, |text| text.lines().map(|line| line.rsplit(',').collect::<Vec<_>>().join(",") + "\n").collect()),
        (changes, |text| {
            text.replace("2026-05-12T03:41:00Z", "1778557260")
                .to_uppercase()
                .replace("FRAUD,DEPLOY 7.3.1 WITH A NEW SCORING MODEL", "fraud,deploy 7.3.1 with a new scoring model")
        }),
        (alert, |text| text.replace("starts_at", "startsAt").replace("03:45:00Z", "05:45:00+02:00")),
        (alert, |_| {
            r#"{"alerts": [
                {"status": "resolved", "startsAt": "2026-05-12T01:00:00Z", "labels": {"service": "receipts"}},
                {"status": "firing", "startsAt": "2026-01-01T00:00:00Z", "labels": {"alertname": "Watchdog"}},
                {"status": "firing", "startsAt": "2026-01-01T00:00:00Z", "labels": {"alertname": "InfoInhibitor"}},
                {"status": "firing", "startsAt": "2026-05-12T03:45:00Z", "labels":
                    {"alertname": "SlowCheckout", "service": "checkout", "metric": "latency-ms", "severity": "critical"}}]}"#.into()
        }),
        ("logs/ledger.log", |text| text.replace("INFO", "\x1b[32mINFO\x1b[0m").replace('\n', "\r\n\r\n")),
    ];
    let without_notes = |mut report: forkdx::Report| {
        report.notes.clear();
        timeless(&report)
    };
    let expected = without_notes(diagnose(demo("ambiguous"), 4).await);
    for (at, (file, edit)) in cases.into_iter().enumerate() {
        assert!(
            without_notes(diagnose(Folder::of("ambiguous").edit(file, edit).path(), 4).await) == expected,
            "case {at}"
        );
    }
    let folder = Folder::of("ambiguous");
    let utf16: Vec<u8> =
        format!("\u{feff}{}", folder.read(metrics)).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(without_notes(diagnose(folder.write(metrics, utf16).path(), 4).await) == expected);
}

#[test]
fn a_file_that_cannot_be_read_safely_is_refused_with_its_line() {
    let cases: [(&str, Edit, &str); 7] = [
        (
            "metrics.csv",
            |text| text.replace("2026-05-12T", "05/12/2026 "),
            "line 2: `05/12/2026 03:00:00Z` could have the day or the month first",
        ),
        ("metrics.csv", |text| text.replace("2026-05-12T03:07:00Z", "\nsoon"), "line 10: `soon` is not a time"),
        ("metrics.csv", |text| text.replace("03:07:00Z,", "03:07:00Z,x"), "line 9: column `checkout_cpu-percent`: `x"),
        (
            "metrics.csv",
            |text| text.replace("03:07:00Z,", "03:07:00Z,1,"),
            "line 9: it has 15 cells, but the header has 14",
        ),
        (
            "metrics.csv",
            |text| text.replace("fraud_requests", "ledger_requests"),
            "two columns are named `ledger_requests`",
        ),
        ("topology.csv", |text| text.replace("caller,callee\n", ""), "no header with the columns `caller,callee`"),
        ("alert.json", |_| "{}".into(), "an alert has no `starts_at`"),
    ];
    for (file, edit, expected) in cases {
        let run = Folder::of("ambiguous").edit(file, edit).run(&["diagnose", "."]);
        assert_eq!(run.code, 2, "{expected}");
        assert_has(&run.err, file);
        assert_has(&run.err, expected);
    }
}

#[tokio::test]
async fn each_file_is_optional() {
    for file in ["metrics.csv", "logs", "topology.csv", "changes.csv", "alert.json"] {
        let report = diagnose(Folder::of("clear-cause").remove(file).path(), 4).await;
        assert_eq!(
            (report.outcome, &*report.suspects[0].component),
            (Outcome::Diagnosed, "thumbnailer"),
            "without {file}"
        );
    }
}

#[tokio::test]
async fn a_log_without_times_is_a_blind_spot_that_caps_confidence() {
    let report = diagnose(Folder::of("clear-cause").write("logs/storage.log", "something broke\n").path(), 4).await;
    assert_eq!(report.blind_spots, ["logs/storage.log: no line has a time in a known format. Pass --time-format"]);
    assert_eq!(report.root_cause.unwrap().confidence, Confidence::Medium);
}
