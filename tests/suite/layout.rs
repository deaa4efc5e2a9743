//! The layout of `src/`, as the table in docs/architecture.md gives it.

use std::{collections::BTreeSet, fs, path::Path};

use regex::Regex;

use crate::fixtures::root;

/// The crates and modules through which code reaches the world.
const INPUT_AND_OUTPUT: [&str; 7] = ["std::fs", " fs::", "std::env", "std::net", "reqwest", "sqlx", "tokio::fs"];
/// The files and folders that hold only tests, which may use anything.
const OF_TESTS: [&str; 7] = ["tests", "rule_tests", "world", "simulator", "samples", "reference", "reference_page"];

/// A file without its comments and its tests.
struct File {
    path: String,
    /// The module of the crate's root that it belongs to.
    part: String,
    code: String,
}

/// The parts of the crate, from the top down.
fn parts() -> Vec<String> {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let table = page.split("| Module | Job |").nth(1).unwrap().split("\n\n").next().unwrap();
    let names = table.lines().filter_map(|row| row.split('|').nth(1));
    names.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(String::from).collect()
}

fn files() -> Vec<File> {
    let source = root().join("src");
    let mut files = Vec::new();
    for path in glob::glob(&format!("{}/**/*.rs", source.display())).unwrap().map(Result::unwrap) {
        let module = path.strip_prefix(&source).unwrap().with_extension("");
        let names: Vec<&str> = module.iter().map(|name| name.to_str().unwrap()).collect();
        if ["lib", "main"].contains(&names[0]) || names.iter().any(|name| OF_TESTS.contains(name)) {
            continue;
        }
        files.push(File { path: module.display().to_string(), part: names[0].into(), code: code_in(&path) });
    }
    files
}

fn code_in(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    Vec::from_iter(before_tests.lines().filter(|line| !line.trim_start().starts_with("//"))).join("\n")
}

/// The first name of each path from the crate's root, as `a` and `c` in `crate::{a::{b}, c}`.
fn parts_used_by(code: &str) -> BTreeSet<String> {
    let mut used = BTreeSet::new();
    for rest in code.split("crate::").skip(1) {
        let mut depth = 0;
        let mut name = String::new();
        let mut is_first_name = true;
        for letter in rest.chars() {
            if letter.is_alphanumeric() || letter == '_' {
                name.extend(is_first_name.then_some(letter));
                continue;
            }
            if !name.is_empty() {
                used.insert(std::mem::take(&mut name));
                is_first_name = false;
            }
            match letter {
                '{' => depth += 1,
                '}' => depth -= 1,
                ',' if depth == 1 => is_first_name = true,
                _ => {}
            }
            if depth <= 0 {
                break;
            }
        }
    }
    used
}

#[test]
fn imports_are_read_at_any_depth() {
    let code = "use crate::{\n    a::{b, c::{d}},\n    e,\n};\nuse crate::f::{g, h};\nlet i = crate::j::k(l, m);";
    assert_eq!(Vec::from_iter(parts_used_by(code)), ["a", "e", "f", "j"]);
}

#[test]
fn no_import_points_up() {
    let parts = parts();
    let place = |name: &str| parts.iter().position(|part| part == name).unwrap_or_else(|| panic!("{name} has no row"));
    for file in files() {
        for used in parts_used_by(&file.code) {
            assert!(place(&used) >= place(&file.part), "{} uses {used}, which is above {}", file.path, file.part);
        }
    }
}

#[test]
fn a_part_that_says_it_is_pure_has_no_input_or_output() {
    let is_pure = |part: &str| {
        let head = fs::read_to_string(root().join("src").join(part).join("mod.rs"));
        head.is_ok_and(|head| head.contains("//! It is pure."))
    };
    let pure: Vec<File> = files().into_iter().filter(|file| is_pure(&file.part)).collect();
    assert!(pure.iter().any(|file| file.part == "detect"));
    for file in pure {
        for name in INPUT_AND_OUTPUT {
            assert!(!file.code.contains(name), "{} uses {name}", file.path);
        }
    }
}

/// A method could reach up with no import to show it. Only the library's public methods may stand elsewhere, since its
/// users look for them on their type.
#[test]
fn a_types_own_methods_are_in_its_part() {
    let block = Regex::new(r"(?ms)^impl(?:<[^>]*>)? (\w+)(?:<[^>]*>)? \{$(.*?)^\}").unwrap();
    let inner_method = Regex::new(r"(?m)^    (pub\(\S+\) )?(async )?fn ").unwrap();
    let files = files();
    for file in &files {
        for (_, [name, methods]) in block.captures_iter(&file.code).map(|found| found.extract()) {
            let declared = Regex::new(&format!(r"\b(struct |enum |type |id!\s*[({{][^;]*?){name}\b")).unwrap();
            let is_at_home = files.iter().any(|other| other.part == file.part && declared.is_match(&other.code));
            assert!(is_at_home || !inner_method.is_match(methods), "{} has methods of {name}", file.path);
        }
    }
}
