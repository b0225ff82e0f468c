//! Outputs that are open, and take one result after another.

use anyhow::{Context, Result};

use super::data::{Data, Notes};
use super::destination::{self, ClosedPipe, Destination};
use super::output::Output;

/// Outputs that are written together. A stream gets each result at once. No file is replaced until
/// [`Writing::finish`], so dropping this leaves every old file as it was.
pub struct Writing<'a> {
    slots: Vec<Slot<'a>>,
    /// Whether the next results are known to be the last.
    is_ending: bool,
}

struct Slot<'a> {
    /// Its place among the outputs, and so among the results.
    index: usize,
    output: &'a Output,
    destination: Destination,
    /// Whether it is a pipe whose reader has gone away.
    is_closed: bool,
}

impl Slot<'_> {
    /// Passes on a failure to write. But a reader that has seen enough is no reason to lose the other
    /// results, so that is only remembered.
    fn check(&mut self, outcome: Result<()>) -> Result<()> {
        match outcome {
            Err(error) if error.is::<ClosedPipe>() => {
                self.is_closed = true;
                Ok(())
            }
            outcome => outcome.with_context(|| self.output.failure()),
        }
    }

    fn close_stream(&mut self) -> Result<()> {
        let outcome = self.destination.close_stream();
        self.check(outcome)
    }
}

impl<'a> Writing<'a> {
    pub fn new(outputs: impl IntoIterator<Item = &'a Output>) -> Self {
        let slot = |(index, output): (usize, &'a Output)| Slot {
            index,
            output,
            destination: Destination::new(output.path()),
            is_closed: false,
        };
        let mut slots: Vec<_> = outputs.into_iter().enumerate().map(slot).collect();
        // A stream cannot be taken back, so it waits until the files have been drafted.
        slots.sort_by_cached_key(|slot| destination::is_stream(slot.output.path()));
        Self {
            slots,
            is_ending: false,
        }
    }

    /// Says that the next results are the last, so that each stream is closed as soon as it has its
    /// own. A program that reads two named pipes in turn opens the second only when the first ends.
    /// Without this, the second one's results must be kept until then.
    pub fn expect_end(&mut self) {
        self.is_ending = true;
    }

    /// Adds a result to each output, and returns what the formats could not keep.
    ///
    /// Fails with [`ClosedPipe`] once nobody is left to read any of them.
    pub fn append(&mut self, results: &[Data]) -> Result<Notes> {
        let mut notes = Notes::new();
        let mut follows_open_pipe = false;
        for slot in self.slots.iter_mut().filter(|slot| !slot.is_closed) {
            if follows_open_pipe {
                slot.destination.expect_late_reader();
            }
            let output = slot.output;
            let result = &results[slot.index];
            let mut losses = Notes::new();
            let outcome = output.encode(result, &mut slot.destination, &mut losses);
            slot.check(outcome)?;
            if self.is_ending {
                slot.close_stream()?;
            } else {
                follows_open_pipe |= destination::is_named_pipe(output.path());
            }
            let name = output.name();
            notes.extend(losses.iter().map(|loss| format!("{name}: {loss}")));
        }
        if self.slots.iter().all(|slot| slot.is_closed) {
            return Err(ClosedPipe.into());
        }
        Ok(notes)
    }

    /// Puts the new files in the old ones' places. None is replaced until all of them are whole.
    pub fn finish(mut self) -> Result<()> {
        self.slots.iter_mut().try_for_each(Slot::close_stream)?;
        let mut ready = Vec::new();
        for slot in &mut self.slots {
            let output = slot.output;
            if let Some(draft) = slot.destination.take_draft() {
                ready.push((output, draft.ready().with_context(|| output.failure())?));
            }
        }
        for (output, file) in ready {
            file.commit().with_context(|| output.failure())?;
        }
        Ok(())
    }
}

impl Drop for Writing<'_> {
    /// After an error, each stream still gets the results that were being kept for it.
    fn drop(&mut self) {
        for slot in &mut self.slots {
            // The error that brought us here is the one to report.
            let _ = slot.close_stream();
        }
    }
}

/// Writes one result to each output, and returns what the formats could not keep.
///
/// Data that is not in the form of [`Output::target`] is converted on the host, with a note if
/// values are clipped. Values clipped on the GPU are the caller's to report. After an error, every
/// file that was there before is unchanged.
pub fn write_all(outputs: &[Output], results: &[Data]) -> Result<Notes> {
    let mut writing = Writing::new(outputs);
    writing.expect_end();
    let notes = writing.append(results)?;
    writing.finish()?;
    Ok(notes)
}

impl Output {
    /// As [`write_all`], for one result.
    pub fn write(&self, data: &Data) -> Result<Notes> {
        write_all(std::slice::from_ref(self), std::slice::from_ref(data))
    }
}
