//! What is done about messages that did not arrive, by an operator or because a receiver has a new name.

use anyhow::Result;

use crate::{
    config::Receiver,
    record::{Entry, Signature},
    service::{
        operator::steps::entry,
        problem::{Problem, Reply},
        state::Service,
    },
    store::Which,
};

impl Service {
    pub(crate) fn has_receiver(&self, name: &str) -> bool {
        self.config.notify.iter().any(|receiver| receiver.name() == name)
    }

    /// Sends again, at once, what has failed to reach a receiver.
    pub(crate) async fn retry(&self, which: Which<'_>, signature: Signature) -> Reply<()> {
        let receiver = self.receiver_of(which).await?;
        if !self.has_receiver(&receiver) {
            let advice =
                format!("Run `forkdx incidents retry {receiver} --to NAME`, or `forkdx incidents drop {receiver}`");
            return Err(Problem::conflict(format!("{receiver} is no longer in the config. {advice}")));
        }
        self.store.retry(which, entry(None, &signature, "retried", &words_for(which))).await?;
        self.mail.notify_waiters();
        Ok(())
    }

    pub(crate) async fn drop_unsent(&self, which: Which<'_>, signature: Signature) -> Reply<()> {
        self.receiver_of(which).await?;
        self.store.drop_unsent(which, entry(None, &signature, "dropped", &words_for(which))).await?;
        self.mail.notify_waiters();
        Ok(())
    }

    /// Gives the messages and the open pages of a receiver that has left the config to one that is in it.
    pub(crate) async fn hand_over(&self, from: &str, to: &str, signature: Signature) -> Reply<()> {
        if self.has_receiver(from) {
            return Err(Problem::conflict(format!("{from} is still in the config, and keeps its own messages")));
        }
        if !self.has_receiver(to) {
            return Err(Problem::missing("receiver in the config"));
        }
        self.store.hand_over(from, to, entry(None, &signature, "handed over", &format!("{from} to {to}"))).await?;
        self.mail.notify_waiters();
        Ok(())
    }

    /// A receiver that sends to the same place as one that has left the config is that one under a new name.
    pub(crate) async fn follow_renamed_receivers(&self) -> Result<()> {
        let known = self.store.known_receivers().await?;
        let is_known = |receiver: &&Receiver| known.contains(&(receiver.name(), receiver.place()));
        for receiver in self.config.notify.iter().filter(|receiver| !is_known(receiver)) {
            let name = receiver.name();
            self.store.note_receiver(&name, &receiver.place()).await?;
            let was_it = |(old, place): &&(String, String)| *place == receiver.place() && !self.has_receiver(old);
            if let Some((old, _)) = known.iter().find(was_it) {
                let entry = Entry::new(self.now(), Entry::SERVICE, "handed over", None, format!("{old} to {name}"));
                self.store.hand_over(old, &name, entry).await?;
            }
        }
        Ok(())
    }

    async fn receiver_of(&self, which: Which<'_>) -> Reply<String> {
        match which {
            Which::One(id) => {
                self.store.receiver_of(id).await?.ok_or(Problem::missing("notification that is still to be sent"))
            }
            Which::AllOf(name) => {
                let is_known = self.receivers().await?.iter().any(|receiver| receiver.name == name);
                is_known.then(|| name.to_owned()).ok_or(Problem::missing("receiver"))
            }
        }
    }
}

fn words_for(which: Which<'_>) -> String {
    match which {
        Which::One(id) => format!("notification {id}"),
        Which::AllOf(receiver) => receiver.to_owned(),
    }
}
