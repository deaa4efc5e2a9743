//! The pages in headless Chromium. tests/browser/pages.mjs drives it.

use std::process::Command;

use crate::{
    fixtures::{Folder, root},
    server::free_port,
    service::{Service, await_bodies, receiver},
};

fn browse(step: &str, url: &str) {
    let ran =
        Command::new("node").args(["pages.mjs", step, url]).current_dir(root().join("tests/browser")).output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_operator_follows_a_link_opens_a_quote_decides_and_finds_it_after_a_restart() {
    let (hook, folder, listen) = (receiver().await, Folder::empty(), format!("127.0.0.1:{}", free_port()));
    let notify = format!("[[notify]]\ntype = 'webhook'\nurl = '{}'", hook.uri());
    folder.write("forkdx.toml", format!("database = 'kept.db'\nexternal_url = 'http://{listen}/dx'\n{notify}"));
    let start = async || {
        Service::start_with(&folder, &["--demo", "--listen", &listen], &[("FORKDX_TOKEN", "open-sesame")]).await
    };
    let service = start().await;
    let link = await_bodies(&hook, "/", 2).await[1]["url"].as_str().unwrap().to_owned();
    browse("decide", &link);
    drop(service);
    let _service = start().await;
    browse("find", &link);

    let report = folder.run(&[
        "diagnose",
        root().join("corpus/incidents/ambiguous").to_str().unwrap(),
        "--forks",
        "4",
        "--format",
        "html",
    ]);
    browse("read", &format!("file://{}/report.html", folder.write("report.html", report.out).path().display()));
}
