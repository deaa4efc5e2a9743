//! Secrets in a command's arguments, written as a shell line or as a list in JSON, Python or Go.

use std::ops::Range;

use super::{
    Found, headers, looks,
    names::{Secrecy, secrecy},
    text::{behind, is_in_name, next_name, skip, skip_blanks, within},
    values::{Quote, Value, skip_quote},
};

pub(super) const CLUES: &[&str] = &[" -", "\"-", "'-", "\t-", "--"];

/// How far past a word its arguments are read.
const REACH: usize = 1000;

/// What a program takes after a flag.
#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Password,
    /// With no space before it. After a space comes the name of a database.
    AttachedPassword,
    /// A user, this sign and a password.
    Login(char),
    Cookies,
}

/// Flags that mean a secret to one program and something else to the next. Programs go by the start of their names.
const FLAGS: &[(&[&str], &[&str], Takes)] = &[
    (&["mysql", "mariadb", "7z", "unrar"], &["-p"], Takes::AttachedPassword),
    (&["sshpass", "mongo", "cqlsh", "rabbitmqadmin", "login", "neo4j", "cypher-shell"], &["-p"], Takes::Password),
    (&["redis-", "valkey-", "keydb-"], &["-a"], Takes::Password),
    (&["sqlcmd", "bcp", "isql", "mosquitto_", "ipmitool", "zip", "unzip"], &["-P"], Takes::Password),
    (&["ldap"], &["-w"], Takes::Password),
    (&["snmp"], &["-c", "-A", "-X"], Takes::Password),
    (&["ssh-keygen"], &["-N", "-P"], Takes::Password),
    (&["openssl"], &["-k", "-K"], Takes::Password),
    (&["curl", "etcdctl"], &["-u", "-U"], Takes::Login(':')),
    (&["http"], &["-a"], Takes::Login(':')),
    (&["smbclient", "rpcclient"], &["-U"], Takes::Login('%')),
    (&["lftp"], &["-u"], Takes::Login(',')),
    (&["curl"], &["-b", "--cookie"], Takes::Cookies),
];

pub(super) fn find(text: &str, found: &mut Found) {
    let mut program = "";
    let mut at = 0;
    while let Some(range) = next_name(text, at) {
        let gap = &text[at..range.start];
        if gap.contains(['|', ';']) || gap.contains("&&") || (gap.contains('\n') && !gap.contains(['\\', ','])) {
            program = "";
        }
        at = range.end;
        let word = &text[range.clone()];
        let known = found.len();
        if word.starts_with('-') {
            // The flags after the password of `sshpass` are those of the command that it runs.
            if find_after_flag(text, program, range, found) && program == "sshpass" {
                program = "";
            }
        } else if program.is_empty() || word == "login" || word == "sshpass" || !is_after_flag(text, range.start) {
            program = if is_program(text, range) { word } else { program };
        }
        at = found[known..].iter().fold(at, |at, secret| at.max(secret.end));
    }
}

/// In `mysql -h mongo`, the second name is a host.
fn is_after_flag(text: &str, start: usize) -> bool {
    let before = behind(text, start, 40).trim_end_matches([' ', ',', '"', '\'', '\\', '=']);
    before.rsplit(|c| !is_in_name(c)).next().is_some_and(|word| word.starts_with('-') && word != "-c" && word != "--")
}

fn is_program(text: &str, name: Range<usize>) -> bool {
    let is_url = text[name.end..].starts_with([':', '/']) || text[..name.start].ends_with("//");
    let word = &text[name];
    !is_url && FLAGS.iter().any(|(programs, ..)| is_among(word, programs))
}

fn is_among(program: &str, programs: &[&str]) -> bool {
    programs.iter().any(|start| program.starts_with(start))
}

/// Says whether the flag is one that takes a secret.
fn find_after_flag(text: &str, program: &str, flag: Range<usize>, found: &mut Found) -> bool {
    let word = &text[flag.clone()];
    let Some((name, takes)) = meaning(program, word) else { return false };
    let name_end = flag.start + name.len();
    let near = within(text, name_end, REACH);
    let next = argument_after(near, name_end);
    let is_attached = next.is_none();
    let value = next.unwrap_or_else(|| Value::at(near, name_end + usize::from(text[name_end..].starts_with('='))));
    let content = value.text(text);
    let is_prose = !is_attached && !value.is_quoted && name.len() > 2 && looks::is_message_word(content);
    if (!is_attached && content.starts_with('-')) || looks::is_stand_in(content) || is_prose {
        return true;
    }
    match takes {
        Takes::AttachedPassword if !is_attached && !looks::is_like_a_password(content) => {}
        // A token may be longer than the reach.
        Takes::Password if value.end == near.len() && near.len() < text.len() => {
            found.push(Value::at(text, value.range.start).range)
        }
        Takes::Password | Takes::AttachedPassword => found.push(value.range),
        Takes::Login(sign) => found.extend(password_of_login(text, value.range, sign)),
        Takes::Cookies => headers::find_cookies(text, value.range.start, found),
    }
    true
}

/// The flag that `word` is or starts with, if it takes a secret.
fn meaning<'a>(program: &str, word: &'a str) -> Option<(&'a str, Takes)> {
    let is_switch = ["--no-", "--ask-", "--skip-", "--use-", "--enable-"].iter().any(|start| word.starts_with(start));
    let is_attached_password = word.starts_with("-p") && !word.starts_with("-pass");
    if secrecy(word) >= Some(Secrecy::Likely) && !is_switch && !is_attached_password {
        return Some((word, Takes::Password));
    }
    if ["--user", "--proxy-user", "--login"].contains(&word) {
        return Some((word, Takes::Login(':')));
    }
    // As in `curl -sSu`.
    if program == "curl" && word.len() <= 6 && word.ends_with('u') && !word.starts_with("--") {
        return Some((word, Takes::Login(':')));
    }
    for (_, flags, takes) in FLAGS.iter().filter(|(programs, ..)| is_among(program, programs)) {
        if let Some(flag) = flags.iter().find(|flag| word == **flag || (flag.len() == 2 && word.starts_with(**flag))) {
            return Some((flag, *takes));
        }
    }
    None
}

/// With nothing after the sign, the user is a key. Two numbers are the ids of a user and a group.
fn password_of_login(text: &str, login: Range<usize>, sign: char) -> Option<Range<usize>> {
    let (user, password) = text[login.clone()].split_once(sign)?;
    if password.is_empty() {
        return Some(login.start..login.start + user.len());
    }
    (!looks::is_number(user) && !looks::is_stand_in(password)).then_some(login.end - password.len()..login.end)
}

/// The argument after the one that ends at `end`. `None` if neither a space nor a list's comma comes between.
fn argument_after(text: &str, end: usize) -> Option<Value> {
    let after_quote = skip_quote(text, end);
    let start = if text[after_quote..].starts_with(',') {
        skip(text, after_quote + 1, char::is_whitespace)
    } else if text[after_quote..].starts_with(' ') && Quote::at(text, after_quote + 1).is_some() {
        after_quote + 1
    } else if let Some(item) = text[end..].strip_prefix('\n').and_then(|rest| rest.trim_start().strip_prefix("- ")) {
        text.len() - item.len()
    } else {
        skip_blanks(text, end)
    };
    (start > end).then(|| Value::at(text, start))
}

/// The first few after the word that ends at `start`.
pub(super) fn arguments(text: &str, start: usize) -> impl Iterator<Item = Value> {
    const MOST: usize = 6;
    let text = within(text, start, REACH);
    let all = std::iter::successors(argument_after(text, start), move |last| argument_after(text, last.end));
    all.take(MOST).take_while(|argument| !argument.range.is_empty())
}
