//! Tables of texts that are masked and of texts that stay, and what holds for any text.

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};

use super::*;

const FORMS: &str = include_str!("forms.txt");
const READABLE: &str = include_str!("readable.txt");

fn rows(table: &str) -> impl Iterator<Item = String> {
    table.lines().filter(|line| !line.is_empty() && !line.starts_with("# ")).map(|line| line.replace('⏎', "\n"))
}

fn mask(text: &str) -> String {
    Redactor::default().mask(text)
}

#[track_caller]
fn assert_masked(cases: impl IntoIterator<Item = (String, String)>) {
    let mut wrong = Vec::new();
    for (text, expected) in cases {
        wrong.extend([mask(&text), mask(&expected)].into_iter().find(|masked| *masked != expected));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn random(rng: &mut fastrand::Rng, length: usize) -> String {
    (0..length).map(|_| rng.alphanumeric()).collect()
}

#[test]
fn each_form_loses_its_secret_and_nothing_else() {
    for secret in ["hunter2", "Zq8vLm3Xw9Rt5Kp1Yc7N"] {
        assert_masked(rows(FORMS).map(|form| (form.replace('§', secret), form.replace('§', MASK))));
    }
}

#[test]
fn each_form_loses_its_secret_inside_json_too() {
    let in_json = |text: String| json!({ "msg": text, "n": 1 }).to_string();
    let leaks = rows(FORMS).map(|form| mask(&in_json(form.replace('§', "hunter2"))));
    let leaks: Vec<String> = leaks.filter(|masked| masked.contains("hunter2") && !masked.contains("cut off")).collect();
    assert!(leaks.is_empty(), "{}", leaks.join("\n"));
}

#[test]
fn what_a_diagnosis_reads_stays() {
    assert_masked(rows(READABLE).map(|text| (text.clone(), text)));
}

#[test]
fn a_password_may_hold_any_sign() {
    let forms = ["postgres://app:§@db:5432/x", "app:§@tcp(db:3306)/x", "DB_PASS=§ next", "mysql -p§ x", "pwd='§'"];
    for secret in ["a/b", "p@ss", "a#b?c", "a:b", "12/ab", "a;b,c&d", "a%b!", "pä$s", "swordfish", "a=b"] {
        assert_masked(forms.map(|form| (form.replace('§', secret), form.replace('§', MASK))));
    }
    let forms = ["postgres://app:§@db/x", "a=1;Password=§;b=2", "password: §", r#"{"pwd":"§"}"#];
    assert_masked(forms.map(|form| (form.replace('§', "two words"), form.replace('§', MASK))));
}

#[test]
fn tokens_and_keys_are_known_by_their_shape() {
    let body = random(&mut fastrand::Rng::with_seed(1), 64);
    let dashes = "-".repeat(5);
    let first_line = format!("{dashes}BEGIN RSA PRIVATE KEY{dashes}");
    let secrets = [
        ["gh", "p_", &body[..36]].concat(),
        ["AK", "IA", &body[..16].to_uppercase()].concat(),
        ["xo", "xb-1234-5678-", &body[..24]].concat(),
        ["ey", "JhbGciOiJub25lIn0.", &body[..20], ".", &body[20..]].concat(),
        ["unheardof_", &body[..40]].concat(),
        ["$2b", "$12$", &body[..53]].concat(),
        STANDARD.encode(r#"{"password":"hunter2"}"#),
        format!("{first_line}\n{body}\nabc=\n{dashes}END RSA PRIVATE KEY{dashes}"),
        format!("{first_line}\nabc"),
        body,
    ];
    assert_masked(secrets.map(|secret| (format!("got {secret}"), format!("got {MASK}"))));
}

#[test]
fn a_number_in_json_becomes_a_string() {
    assert_eq!(mask(r#"INFO {"password":123456,"a":1}"#), r#"INFO {"password":"[REDACTED]","a":1}"#);
}

#[test]
fn users_add_patterns() {
    let config: Config = toml::from_str(r"redact = ['card (?<secret>\d{16})']").unwrap();
    assert_eq!(Redactor::new(&config).mask("Card 1234567812345678 declined"), "Card [REDACTED] declined");
}

#[test]
fn any_text_is_masked_for_good_and_json_stays_json() {
    let mut rng = fastrand::Rng::with_seed(7);
    let all: Vec<String> = rows(FORMS).chain(rows(READABLE)).map(|row| row.replace('§', "hü\\nter2😀")).collect();
    let mut scraps = || {
        let mut text = String::new();
        for _ in 0..rng.usize(1..5) {
            let row = &all[rng.usize(..all.len())];
            let start = row.floor_char_boundary(rng.usize(..row.len()) / 2);
            text.push_str(&row[start..row.floor_char_boundary(rng.usize(start..2 * row.len()))]);
        }
        text
    };
    for _ in 0..1000 {
        let document = json!({ scraps(): scraps(), "list": [scraps(), 1.5], "token": scraps() }).to_string();
        assert!(serde_json::from_str::<Value>(&mask(&document)).is_ok(), "{document}");
        for text in [scraps(), document] {
            let masked = mask(&text);
            assert_eq!(mask(&masked), masked, "{text}");
        }
    }
}

/// A search that took time by the square of these would not end.
#[test]
fn a_long_text_of_near_misses_is_soon_done() {
    for piece in [
        "key=",
        "a://b:",
        "token:[",
        "x@",
        "<secret>",
        "cookie:a",
        "-----BEGIN ",
        "key='\\",
        "mysql -u ",
        "Basic+",
        "AUTH,",
    ] {
        mask(&piece.repeat(10_000));
    }
}
