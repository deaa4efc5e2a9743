//! Pages, and the same view as one file. The templates escape every value but the stylesheet and a rendered body.

mod chart;
mod graph;
mod report;

use askama::Template;

pub(crate) use self::report::{Live, of_answer, of_report};

pub(crate) const STYLE: &str = include_str!("../../../templates/style.css");

/// What a served page has, and a file has not.
pub(crate) struct Site<'a> {
    /// The path prefix, with no final slash.
    pub(crate) base: &'a str,
    pub(crate) can_sign_out: bool,
}

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    title: &'a str,
    site: Option<Site<'a>>,
    body: String,
}

pub(crate) fn page(title: &str, site: Option<Site<'_>>, body: impl ToString) -> String {
    Page { title, site, body: body.to_string() }.to_string()
}
