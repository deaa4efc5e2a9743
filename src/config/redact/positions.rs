//! Secrets that only their place gives away: in a call, after a subcommand, or in a line of `.pgpass`.

use std::ops::Range;

use super::{
    Found,
    command_lines::arguments,
    looks,
    text::{ahead, behind, ends_with_one_of, next_name, skip},
    values::Value,
};

pub(super) const CLUES: &[&str] = &[
    "auth(",
    "login(",
    "authenticate",
    "authentication(",
    "credential(",
    "credentials(",
    "connect(",
    "connection(",
    "construct(",
    "pdo(",
    "vault ",
    "alias set",
    "_user ",
    "change_password",
    "securestring",
    "setuser",
    "passwd",
    "stdin",
    "sudo -s",
    "kinit",
    ":5432:",
];

/// The ends of the names of functions, and how many strings they take before a password.
const CALLS: &[(&[&str], usize)] = &[
    (&["auth", "login", "authenticate", "authentication", "credential", "credentials"], 1),
    (&["connect", "connection", "construct", "pdo"], 2),
];
/// Commands, and how many arguments they take before a secret.
const COMMANDS: &[(&str, usize)] = &[
    ("add_user", 1),
    ("change_password", 1),
    ("authenticate_user", 1),
    ("vault login", 0),
    ("vault operator unseal", 0),
    ("alias set", 3),
    ("ConvertTo-SecureString", 0),
];

pub(super) fn find(text: &str, found: &mut Found) {
    let mut at = 0;
    while let Some(name) = next_name(text, at) {
        at = name.end;
        let secret = match &text[name.clone()] {
            function if text[at..].starts_with('(') => in_call(text, function, at + 1),
            "echo" | "printf" => piped(text, at),
            "htpasswd" => of_htpasswd(text, at),
            "SETUSER" | "setuser" => of_redis_user(text, at),
            "5432" => in_pgpass(text, name),
            _ => after_command(text, name.start),
        };
        if let Some(secret) = secret.filter(|secret| !looks::is_stand_in(&text[secret.clone()])) {
            at = secret.end;
            found.push(secret);
        }
    }
}

fn in_call(text: &str, function: &str, first: usize) -> Option<Range<usize>> {
    let (_, others) = CALLS.iter().find(|(endings, _)| ends_with_one_of(function, endings))?;
    let mut argument = Value::quoted_at(text, first)?;
    for _ in 0..*others {
        argument = Value::quoted_at(text, skip(text, argument.end, |c| c == ',' || c == ' '))?;
    }
    Some(argument.range)
}

fn after_command(text: &str, start: usize) -> Option<Range<usize>> {
    let (command, others) = COMMANDS.iter().find(|(command, _)| text[start..].starts_with(command))?;
    let mut positional = arguments(text, start + command.len()).filter(|own| !own.text(text).starts_with('-'));
    let secret = positional.nth(*others)?;
    (!looks::is_message_word(secret.text(text))).then_some(secret.range)
}

/// In `echo … | docker login --password-stdin` and its like.
fn piped(text: &str, echo_end: usize) -> Option<Range<usize>> {
    const REACH: usize = 200;
    let value = arguments(text, echo_end).find(|argument| !argument.text(text).starts_with(['-', '%']))?;
    let reader = ahead(text, value.end, REACH).trim_start().strip_prefix('|')?.split(['|', ';', '\n']).next()?;
    ["-stdin", "passwd", "sudo -S", "kinit"].iter().any(|clue| reader.contains(clue)).then_some(value.range)
}

/// With `-b` it takes a file, a user and a password. With `-n` it takes no file.
fn of_htpasswd(text: &str, name_end: usize) -> Option<Range<usize>> {
    let (flags, others): (Vec<Value>, Vec<Value>) =
        arguments(text, name_end).partition(|argument| argument.text(text).starts_with('-'));
    let has_flag = |letter: char| flags.iter().any(|flag| flag.text(text).contains(letter));
    let password = others.get(if has_flag('n') { 1 } else { 2 })?;
    has_flag('b').then(|| password.range.clone())
}

/// In `ACL SETUSER app on >…`.
fn of_redis_user(text: &str, name_end: usize) -> Option<Range<usize>> {
    let rule = arguments(text, name_end).find(|rule| rule.text(text).starts_with('>'))?;
    Some(rule.range.start + 1..rule.range.end)
}

/// In `host:5432:database:user:…`.
fn in_pgpass(text: &str, port: Range<usize>) -> Option<Range<usize>> {
    const REACH: usize = 200;
    let line = ahead(text, port.end, REACH).split([' ', '\n', '"']).next()?;
    let ["", database, _user, password] = line.splitn(4, ':').collect::<Vec<_>>()[..] else { return None };
    let is_entry = behind(text, port.start, 1) == ":" && !database.starts_with(|c: char| c.is_ascii_digit());
    let start = port.end + line.len() - password.len();
    is_entry.then(|| Value::at(text, start).range)
}
