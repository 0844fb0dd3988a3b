//! Taking turns on a driver that cannot serve two threads at once.

use std::cell::Cell;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A queue, served in order.
#[derive(Default)]
pub struct Turns {
    /// The ticket that is being served, and the next to be given out.
    tickets: Mutex<[u64; 2]>,
    moved: Condvar,
}

impl Turns {
    fn tickets(&self) -> MutexGuard<'_, [u64; 2]> {
        self.tickets.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn queue(&self) {
        let mut tickets = self.tickets();
        let own = tickets[1];
        tickets[1] += 1;
        drop(self.moved.wait_while(tickets, |[served, _]| *served != own));
    }

    fn leave(&self) {
        self.tickets()[0] += 1;
        self.moved.notify_all();
    }
}

/// The right to use the driver, until this is dropped. With no queue, any number can be held at once.
pub struct Turn {
    of: Option<Arc<Turns>>,
    since: Cell<Instant>,
}

impl Turn {
    pub(super) fn take(of: Option<Arc<Turns>>) -> Self {
        of.iter().for_each(|turns| turns.queue());
        Self { of, since: Instant::now().into() }
    }

    /// For long work: if this turn has lasted a while and others wait, calls `finish` and lets them go first.
    pub fn share(&self, finish: impl FnOnce()) {
        const FAIR: Duration = Duration::from_millis(30);
        let Some(turns) = self.of.as_ref().filter(|_| self.since.get().elapsed() > FAIR) else {
            return;
        };
        let [served, next] = *turns.tickets();
        if next > served + 1 {
            finish();
            turns.leave();
            turns.queue();
            self.since.set(Instant::now());
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.of.iter().for_each(|turns| turns.leave());
    }
}
