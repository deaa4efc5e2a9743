//! Takes the step that someone pressed a button for in Slack, and tells them what came of it.

use serde_json::Value;

use crate::{
    config::Hook,
    incident::decision,
    notify::{Press, Pressed, SILENCE_FOR, digest_of_sides, slack_reply},
    service::{
        http::access::Actor,
        operator::silences::Quiet,
        problem::{Problem, Reply},
        state::Service,
    },
};

/// Slack shows nothing of the answer to its request, so a refusal goes to the `response_url` too.
pub(super) async fn take(service: &Service, hook: &Hook, event: &Value) -> Reply<usize> {
    let value = event["actions"][0]["value"].as_str().unwrap_or_default();
    let Ok(pressed) = serde_json::from_str(value) else { return Ok(0) };
    let taken = take_step(service, hook, &event["user"], pressed).await;
    let reply = match &taken {
        Ok(done) => slack_reply(done, true),
        Err(problem) => slack_reply(&format!("Nothing was done: {}.", problem.message), false),
    };
    let telling = service.client.post(event["response_url"].as_str().unwrap_or_default()).json(&reply).send();
    // Slack waits only three seconds for the answer to its own request.
    service.running.spawn(async move {
        if let Err(error) = telling.await.and_then(reqwest::Response::error_for_status) {
            tracing::warn!(error = %crate::http::failure(error), "cannot tell Slack what came of a button");
        }
    });
    Ok(usize::from(taken.is_ok()))
}

/// Gives a sentence on what was done.
async fn take_step(
    service: &Service,
    hook: &Hook,
    user: &Value,
    Pressed { incident: id, press }: Pressed,
) -> Reply<String> {
    let member = user["id"].as_str().ok_or(Problem::bad("the request names no member"))?;
    if !hook.members.is_empty() && !hook.members.iter().any(|allowed| allowed == member) {
        return Err(Problem::forbidden("you are not among the `members` of this hook"));
    }
    let name = user["username"].as_str().unwrap_or(member);
    let actor = Actor::via("Slack", name);
    match press {
        Press::Acknowledge => {
            service.acknowledge(&id, actor.signs(service, "")).await?;
            Ok(format!("{name} acknowledged {id}."))
        }
        Press::Silence => {
            let quiet = Quiet { until: SILENCE_FOR.into(), incident_id: Some(id.clone()), ..Quiet::default() };
            service.silence(&actor, quiet).await?;
            Ok(format!("{name} silenced {id} for {SILENCE_FOR}."))
        }
        Press::Decide { shown, side } => {
            let incident = service.incident(&id).await?;
            let sides = incident.standing_sides();
            if !incident.needs_decision || digest_of_sides(&sides) != shown {
                return Err(Problem::conflict(format!("that message is out of date. It is now: {}", incident.summary)));
            }
            let chosen = side.map(|place| sides.get(place).cloned().ok_or(Problem::missing("side"))).transpose()?;
            let what = chosen.as_ref().map_or("none of the sides".into(), ToString::to_string);
            service
                .decide(&id, |incident| decision::decide(incident, chosen, Some(&sides), actor.signs(service, "")))
                .await?;
            Ok(format!("{name} decided for {what}."))
        }
    }
}
