//! What is kept of a container's variables, arguments and probes: names and addresses.

use super::addresses;
use crate::config::{MASK, Redactor, names_a_host, names_a_secret, words};

/// `admin:1234` is no address in a setting whose name ends so.
const LOGIN_WORDS: [&str; 6] = ["user", "users", "u", "login", "account", "admin"];

/// What is kept of the value of the variable or flag `name`.
pub(super) fn value(name: &str, value: &str, redactor: &Redactor) -> String {
    if value.is_empty() {
        return String::new();
    }
    let is_port = addresses::is_port(value) && name.to_ascii_lowercase().ends_with("port");
    let is_host = addresses::is_host(value) && names_a_host(name);
    if is_port || is_host {
        return redactor.mask(value);
    }
    if !value.contains(':') || names_a_secret(name) || names_a_login(name) {
        return MASK.to_owned();
    }
    // A password in a URL may hold a comma or a slash, so it goes before the value is taken apart.
    addresses::only(&redactor.mask(value))
}

fn names_a_login(name: &str) -> bool {
    words(name).rsplit(' ').next().is_some_and(|last| LOGIN_WORDS.contains(&last))
}

/// Keeps the program, the names of flags, and addresses. A script is masked whole.
pub(super) fn mask_command(command: &mut [String], args: &mut [String], redactor: &Redactor) {
    let has_program =
        command.first().is_some_and(|first| first.split('/').all(|part| is_name(part) || part.is_empty()));
    // In `--host db`, one argument is the name of the next.
    let mut flag = String::new();
    for argument in command.iter_mut().skip(usize::from(has_program)).chain(args) {
        let named = std::mem::take(&mut flag);
        if is_flag(argument) {
            flag.clone_from(argument);
        } else if let Some((name, own)) = argument.split_once('=').filter(|(name, _)| is_flag_with_value(name)) {
            *argument = format!("{name}={}", value(name, own, redactor));
        } else if argument.contains(char::is_whitespace) {
            *argument = MASK.to_owned();
        } else {
            *argument = value(&named, argument, redactor);
        }
    }
}

/// `--verbose` or `-v`. What follows one dash and one letter may be a value, as in `-phunter2`.
fn is_flag(argument: &str) -> bool {
    match argument.strip_prefix("--") {
        Some(name) => name.is_empty() || is_name(name),
        None => argument.len() == 2 && argument.starts_with('-'),
    }
}

/// Before an `=`, Go's `-listen` and Java's `-Dserver.port` are names too.
fn is_flag_with_value(name: &str) -> bool {
    let is_word = name.chars().all(|c| c.is_ascii_lowercase() || "-_.".contains(c));
    is_flag(name) || (name.starts_with('-') && is_word) || name.strip_prefix("-D").is_some_and(is_name)
}

fn is_name(text: &str) -> bool {
    addresses::is_host(text)
}

/// Without its query, and without any part that is too long to be a word or a version.
pub(super) fn probe_path(path: &str, redactor: &Redactor) -> String {
    const LONGEST_WITH_DIGITS: usize = 6;
    let (route, query) = path.split_once('?').map_or((path, String::new()), |(route, _)| (route, format!("?{MASK}")));
    let is_opaque = |part: &str| part.len() > LONGEST_WITH_DIGITS && part.contains(|c: char| c.is_ascii_digit());
    let parts: Vec<&str> = route.split('/').map(|part| if is_opaque(part) { MASK } else { part }).collect();
    redactor.mask(&parts.join("/")) + &query
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_addresses_of_a_variable_are_kept() {
        let cases = [
            ("AUTH_SERVICE_ADDR", "auth:8080", "auth:8080"),
            ("DB_HOST", "db", "db"),
            ("DB_PORT", "5432", "5432"),
            ("BROKERS", "a:9092, b:9092", "a:9092,b:9092"),
            ("CART", "dns:///cart:80", "dns:///cart:80"),
            ("DB_URL", "postgres://app:a/b,c@db:5432/x", "postgres://[REDACTED]@db:5432/[REDACTED]"),
            ("JAVA_OPTS", "-Dcache=cache:6379 -Dx=hunter2", "cache:6379,[REDACTED]"),
            ("HOOK", "https://chat.example/abc", "https://chat.example/[REDACTED]"),
            ("GREETING", "hunter2", MASK),
            ("DOOR", "1234", MASK),
            ("DB_PASS", "abc:1234", MASK),
            ("FROM_A_SECRET", "", ""),
        ];
        for (name, given, kept) in cases {
            assert_eq!(value(name, given, &Redactor::default()), kept);
            assert_eq!(value(name, kept, &Redactor::default()), kept);
        }
    }

    #[test]
    fn a_command_keeps_its_program_its_flags_and_its_addresses() {
        let mut command = ["/bin/sh", "-c", "login app hunter2"].map(String::from);
        let mut args = ["-phunter2", "-a", "hunter2", "--db=db:5432", "--port", "80", "--x=hunter2"].map(String::from);
        mask_command(&mut command, &mut args, &Redactor::default());
        assert_eq!(command.join(" "), "/bin/sh -c [REDACTED]");
        assert_eq!(args.join(" "), "[REDACTED] -a [REDACTED] --db=db:5432 --port 80 --x=[REDACTED]");
    }

    #[test]
    fn a_probe_keeps_its_route() {
        let kept = probe_path("/api/v1/hunter2/ready?x=hunter2", &Redactor::default());
        assert_eq!(kept, "/api/v1/[REDACTED]/ready?[REDACTED]");
    }
}
