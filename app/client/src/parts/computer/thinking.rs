//! Thinking that goes on beside the player.

use std::sync::{Arc, mpsc};

use tokio::sync::Notify;
use wuzi_engine::Stop;

/// Work on a thread of its own about a subject. Dropping it stops the work and drops its results.
pub(super) struct Thinking<S, T> {
    subject: S,
    stop: Stop,
    results: mpsc::Receiver<T>,
    latest: Option<T>,
}

impl<S, T: Send + 'static> Thinking<S, T> {
    /// `news` is notified of each result.
    pub(super) fn start(
        subject: S,
        news: &Arc<Notify>,
        work: impl FnOnce(&Stop, &dyn Fn(T)) + Send + 'static,
    ) -> Self {
        let (stop, (sender, results), news) = (Stop::default(), mpsc::channel(), news.clone());
        let signal = stop.clone();
        std::thread::spawn(move || {
            work(&signal, &|result| {
                if sender.send(result).is_ok() {
                    news.notify_one();
                }
            });
        });
        Self { subject, stop, results, latest: None }
    }

    /// Takes in what has been found since the last time.
    pub(super) fn catch_up(&mut self) {
        self.latest = self.results.try_iter().last().or(self.latest.take());
    }

    pub(super) fn subject(&self) -> &S {
        &self.subject
    }

    pub(super) fn latest(&self) -> Option<&T> {
        self.latest.as_ref()
    }
}

impl<S, T> Drop for Thinking<S, T> {
    fn drop(&mut self) {
        self.stop.raise();
    }
}
