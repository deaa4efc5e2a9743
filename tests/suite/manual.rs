//! The manual is true: its samples are the binary's output, its commands parse, its configs load, its links lead
//! somewhere, and its tutorial ends in a page.
//!
//! `UPDATE_DOCS=1 cargo test manual` rewrites the samples.

use std::{
    fs,
    ops::Range,
    path::{Path, PathBuf},
};

use forkdx::Config;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use serde_json::Value;
use walkdir::WalkDir;

use crate::{
    fixtures::{Folder, assert_has, root, run},
    service::{Service, await_bodies, receiver},
};

/// A sample is a `console` block. Its commands run in the checkout, so they must write nothing there, and their
/// output must not depend on the date.
#[test]
fn every_sample_is_what_the_binary_prints() {
    let mut problems = Vec::new();
    for page in manual() {
        let fresh = page.with_fresh_samples();
        if fresh == page.text {
            continue;
        }
        match std::env::var_os("UPDATE_DOCS") {
            Some(_) => fs::write(&page.path, fresh).unwrap(),
            None => problems.push(page.problem("a sample is out of date; run UPDATE_DOCS=1 cargo test manual")),
        }
    }
    assert_none(&problems);
}

/// The commands in `sh` blocks may need a server, so they are parsed and not run.
#[test]
fn every_command_is_accepted_by_the_parser() {
    let mut problems = Vec::new();
    for page in manual() {
        for arguments in page.shell_commands() {
            if let Err(error) = parse(&arguments) {
                problems.push(page.problem(&format!("forkdx {}: {error}", arguments.join(" "))));
            }
        }
    }
    assert_none(&problems);
}

#[test]
fn a_wrong_command_is_found_and_refused() {
    let script =
        "KEY=1 forkdx diagnose --forkz 4 | less\nforkdx diagnose \\\n  --forks many > out\nforkdx diagnos # typo";
    let commands = commands_in(script);
    assert_eq!(commands, [vec!["diagnose", "--forkz", "4"], vec!["diagnose", "--forks", "many"], vec!["diagnos"]]);
    assert!(commands.iter().all(|arguments| parse(arguments).is_err()));
}

#[test]
fn every_config_loads() {
    let mut problems = Vec::new();
    for page in manual() {
        for block in page.blocks("toml") {
            if let Err(error) = load(&block.code) {
                problems.push(page.problem(&format!("{error}, in:\n{}", block.code)));
            }
        }
    }
    assert_none(&problems);
}

#[test]
fn every_relative_link_leads_somewhere() {
    let mut problems = Vec::new();
    for page in manual() {
        for link in page.relative_links() {
            if !page.can_follow(&link) {
                problems.push(page.problem(&format!("the link to {link} is broken")));
            }
        }
    }
    assert_none(&problems);
}

#[test]
fn the_manual_is_short() {
    let is_counted = |page: &Page| {
        let path = page.path.strip_prefix(root()).unwrap();
        path == Path::new("README.md") || path.parent() == Some(Path::new("docs"))
    };
    let pages = manual().into_iter().filter(is_counted);
    let words: usize = pages.map(|page| page.text.split_whitespace().count()).sum();
    assert!(words <= 15_000, "it has {words} words beside the reference");
}

#[tokio::test]
async fn the_tutorial_ends_in_a_page() {
    let tutorial = Page::read(root().join("docs/tutorial.md"));
    let config = fs::read_to_string(root().join("docs/tutorial/forkdx.toml")).unwrap();
    assert_eq!(tutorial.blocks("toml")[0].code, config, "the tutorial shows the config that it runs");

    // Start the service, with a free port for the receiver and a scratch folder for the database.
    let webhook = receiver().await;
    let config = config.replace("http://127.0.0.1:9000", &webhook.uri());
    let config = config.replace("\"corpus/", &format!("\"{}/corpus/", root().display()));
    let folder = Folder::empty();
    let service = Service::start(folder.write("forkdx.toml", config)).await;

    // The first message arrives, and its link opens the incident's page.
    let opened = await_bodies(&webhook, "/", 1).await.remove(0);
    assert_has(&tutorial.text, &gist(&opened));
    let page_path = opened["url"].as_str().unwrap().strip_prefix(&service.url).unwrap();
    assert_has(&service.text(page_path).await, "CPU saturation on thumbnailer");

    // Take the operator's steps, as the tutorial words them.
    let id = opened["incident_id"].as_str().unwrap();
    for step in tutorial.shell_commands().iter().filter(|arguments| arguments[0] == "incidents") {
        let arguments: Vec<&str> = step.iter().map(|word| if word.starts_with("inc-") { id } else { word }).collect();
        let outcome = run(folder.path(), &arguments, &[("FORKDX_SERVER", &service.url)]);
        assert_eq!(outcome.code, 0, "{arguments:?}: {}", outcome.err);
    }

    // The last step closed the incident, and the receiver hears of that too.
    let resolved = await_bodies(&webhook, "/", 2).await.remove(1);
    assert_eq!(resolved["event"], "resolved");
    assert_has(&tutorial.text, &gist(&resolved));
}

/// The line that `docs/tutorial/receiver.py` prints for a message.
fn gist(message: &Value) -> String {
    let field = |pointer| message.pointer(pointer).and_then(Value::as_str).unwrap();
    format!("{}: {} ({})", field("/event"), field("/incident/summary"), field("/incident/severity"))
}

fn manual() -> Vec<Page> {
    let places = ["README.md", "CHANGELOG.md", "docs", "corpus/README.md", "runbooks/forks.md"];
    let files = places.iter().flat_map(|place| WalkDir::new(root().join(place)).sort_by_file_name());
    let paths = files.map(|file| file.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "md")).map(Page::read).collect()
}

/// A Markdown file.
struct Page {
    path: PathBuf,
    text: String,
}

/// A fenced block of code.
struct Block {
    code: String,
    /// Where it stands in its page, with its fences.
    place: Range<usize>,
}

impl Page {
    fn read(path: PathBuf) -> Self {
        Self { text: fs::read_to_string(&path).unwrap(), path }
    }

    fn problem(&self, what: &str) -> String {
        format!("{}: {what}", self.path.strip_prefix(root()).unwrap().display())
    }

    fn markdown(&self) -> Parser<'_> {
        Parser::new_ext(&self.text, Options::ENABLE_TABLES)
    }

    fn blocks(&self, language: &str) -> Vec<Block> {
        let mut blocks = Vec::new();
        let mut events = self.markdown().into_offset_iter();
        while let Some((event, place)) = events.next() {
            if matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))) if &*name == language) {
                let inside = events.by_ref().map(|(event, _)| event);
                blocks.push(Block { code: text_until(inside, TagEnd::CodeBlock), place });
            }
        }
        blocks
    }

    fn shell_commands(&self) -> Vec<Vec<String>> {
        self.blocks("sh").iter().flat_map(|block| commands_in(&block.code)).collect()
    }

    fn with_fresh_samples(&self) -> String {
        let mut text = self.text.clone();
        // From the end, so that the places of the earlier blocks stay true.
        for block in self.blocks("console").into_iter().rev() {
            let commands = block.code.lines().filter_map(|line| line.strip_prefix("$ "));
            let transcript: String = commands.map(|command| format!("$ {command}\n{}", output_of(command))).collect();
            text.replace_range(block.place, &format!("```console\n{transcript}```"));
        }
        text
    }

    fn relative_links(&self) -> Vec<String> {
        let links = self.markdown().filter_map(|event| match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => Some(dest_url.to_string()),
            _ => None,
        });
        links.filter(|link| !link.contains("://")).collect()
    }

    fn can_follow(&self, link: &str) -> bool {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let target = if file.is_empty() { self.path.clone() } else { self.path.with_file_name(file) };
        target.exists() && (anchor.is_empty() || Page::read(target).anchors().iter().any(|known| known == anchor))
    }

    /// The anchors that GitHub gives to the headings.
    fn anchors(&self) -> Vec<String> {
        let mut anchors = Vec::new();
        let mut events = self.markdown();
        while let Some(event) = events.next() {
            if let Event::Start(Tag::Heading { level, .. }) = event {
                let heading = text_until(&mut events, TagEnd::Heading(level)).to_lowercase().replace(' ', "-");
                anchors.push(heading.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), ""));
            }
        }
        anchors
    }
}

fn text_until<'a>(events: impl Iterator<Item = Event<'a>>, end: TagEnd) -> String {
    let inside = events.take_while(|event| *event != Event::End(end));
    let pieces = inside.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.to_string()),
        _ => None,
    });
    pieces.collect()
}

/// The arguments of each `forkdx` command in a shell script, without its variables, redirections and comment.
fn commands_in(script: &str) -> Vec<Vec<String>> {
    let script = script.replace("\\\n", " ").replace("cargo run --profile quick --no-default-features -- ", "forkdx ");
    let mut commands = Vec::new();
    for line in script.lines().filter(|line| line.contains("forkdx ")) {
        let words = shlex::split(line).unwrap_or_else(|| panic!("a quote is not closed in: {line}"));
        for command in words.split(|word| ["|", "||", "&", "&&", ";", "<", ">", ">>", "2>"].contains(&word.as_str())) {
            let mut after_variables = command.iter().skip_while(|word| word.contains('='));
            if after_variables.next().is_some_and(|program| program == "forkdx") {
                commands.push(after_variables.cloned().collect());
            }
        }
    }
    commands
}

fn output_of(command: &str) -> String {
    let words = shlex::split(command).unwrap_or_else(|| panic!("a quote is not closed in: {command}"));
    assert_eq!(words[0], "forkdx", "a sample can only run forkdx; put `{command}` in an sh block");
    let arguments: Vec<&str> = words[1..].iter().map(String::as_str).collect();
    let outcome = run(root(), &arguments, &[]);
    assert_eq!(outcome.code, 0, "{command}: {}{}", outcome.out, outcome.err);
    outcome.out
}

/// The parser reads every argument before it comes to a final `--help`, and then runs nothing. This finds an unknown
/// command, flag or value, but not a required argument that is missing.
fn parse(arguments: &[String]) -> Result<(), String> {
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).chain(["--help"]).collect();
    let outcome = run(root(), &arguments, &[]);
    if outcome.code == 0 { Ok(()) } else { Err(outcome.err.lines().next().unwrap_or_default().to_owned()) }
}

/// A `toml` block is a config, unless its tables show it to be a product's file.
fn load(code: &str) -> Result<(), String> {
    let tables: toml::Table = code.parse().map_err(|error| format!("{error}"))?;
    let folder = Folder::empty();
    if tables.contains_key("query") || tables.contains_key("fault") {
        folder
            .write("product.toml", code)
            .write("forkdx.toml", config_with_product(&folder.path().join("product.toml")));
    } else {
        folder.write("forkdx.toml", code);
    }
    Config::load(Some(&folder.path().join("forkdx.toml"))).map(drop).map_err(|error| error.to_string())
}

fn config_with_product(file: &Path) -> String {
    format!("products = ['{}']", file.display())
}

#[track_caller]
fn assert_none(problems: &[String]) {
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
}
