//! A PostgreSQL database of every release opens whole. tests/formats/README.md has the rules.

use std::{fs, process::Command};

use crate::{
    fixtures::{Folder, root},
    postgres::Postgres,
    service::Service,
    stored::{CONFIG, assert_opens_whole},
};

#[tokio::test]
async fn a_postgres_database_of_each_format_opens_whole() {
    for format in ["1-postgres", "2-postgres", "3-postgres", "4-postgres", "5-postgres"] {
        let stored = root().join("tests/formats").join(format);
        let postgres = Postgres::start();
        let mut restore = Command::new("psql");
        restore.args([&postgres.url, "--set", "ON_ERROR_STOP=1", "--file"]).arg(stored.join("forkdx.sql"));
        let restored = restore.output().unwrap();
        assert!(restored.status.success(), "{}", String::from_utf8_lossy(&restored.stderr));

        let folder = Folder::empty();
        folder.write("forkdx.toml", format!("database = '{}'\n{CONFIG}", postgres.url));
        let service = Service::start(&folder).await;
        assert_opens_whole(&service, &fs::read_to_string(stored.join("incident.json")).unwrap()).await;
    }
}
