//! The service's time, which a simulation can set.

#[cfg(test)]
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::Timestamp;

#[derive(Clone, Default)]
pub(super) enum Clock {
    #[default]
    Real,
    #[cfg(test)]
    Set(Arc<Mutex<Timestamp>>),
}

impl Clock {
    pub(super) fn now(&self) -> Timestamp {
        match self {
            Self::Real => Timestamp::now(),
            #[cfg(test)]
            Self::Set(time) => *time.lock().unwrap(),
        }
    }

    pub(super) async fn sleep(&self, length: Duration) {
        match self {
            Self::Real => tokio::time::sleep(length).await,
            #[cfg(test)]
            Self::Set(time) => *time.lock().unwrap() += length,
        }
    }
}
