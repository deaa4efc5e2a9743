//! The buttons under a Slack message, and what each carries back when it is pressed.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    record::{Cause, Event, Notification, digest, standing_sides},
    render::printable,
    text::clip,
};

pub(crate) const SILENCE_FOR: &str = "1h";
/// Slack takes 75 characters on a button, and 25 buttons in a block.
const LABEL_BYTES: usize = 70;
const MOST_SIDES: usize = 20;

#[derive(Serialize, Deserialize)]
pub(crate) struct Pressed {
    pub(crate) incident: String,
    pub(crate) press: Press,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Press {
    Acknowledge,
    Silence,
    /// `side` is a place among the sides that were `shown`, or `None` for none of them.
    Decide {
        shown: String,
        side: Option<usize>,
    },
}

/// Stands for the sides of a conflict, so that an old message cannot decide a conflict that it never showed.
pub(crate) fn digest_of_sides(sides: &[Cause]) -> String {
    digest(sides.iter().map(|side| format!("{side}\n")))
}

/// `None` once there is nothing left to do.
pub(super) fn block(Notification { event, incident, report, .. }: &Notification) -> Option<Value> {
    if *event == Event::Resolved {
        return None;
    }
    let mut offers = vec![("Acknowledge".to_owned(), Press::Acknowledge)];
    offers.push((format!("Silence for {SILENCE_FOR}"), Press::Silence));
    if incident.needs_decision {
        let sides = standing_sides(report, &incident.decisions);
        let decide = |side| Press::Decide { shown: digest_of_sides(&sides), side };
        let named = sides.iter().take(MOST_SIDES).enumerate();
        offers.extend(named.map(|(place, side)| (format!("It is {side}"), decide(Some(place)))));
        offers.push(("None of them".into(), decide(None)));
    }
    let button = |(number, (label, press)): (usize, (String, Press))| {
        let label = printable(&label);
        json!({
            "type": "button",
            "action_id": format!("forkdx-{number}"),
            "text": { "type": "plain_text", "text": clip(&label, LABEL_BYTES), "emoji": false },
            "value": json!(Pressed { incident: incident.id.clone(), press }).to_string(),
        })
    };
    Some(json!({ "type": "actions", "elements": Vec::from_iter(offers.into_iter().enumerate().map(button)) }))
}
