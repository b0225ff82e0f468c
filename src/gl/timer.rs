//! The GPU's clock. Timestamps, unlike elapsed-time queries, can nest and leave an application's alone.

use glow::HasContext;

use super::Gl;
use super::object::{Name, Owned};
use crate::error::Result;

const GPU_DISJOINT_EXT: u32 = 0x8FBB;

#[derive(Debug)]
pub(crate) struct Timestamp {
    query: Owned<glow::Query>,
    /// How often the clock had been disturbed before it.
    disturbances: u64,
}

impl Gl<'_> {
    /// Notes the time at which the GPU has done all commands so far, if the driver can.
    pub fn timestamp(&self) -> Result<Option<Timestamp>> {
        if !self.caps().timer_queries {
            return Ok(None);
        }
        let disturbances = self.disturbances();
        // SAFETY: the gate is held, and the context has timer queries.
        let query = unsafe {
            let query = self.own(self.raw().create_query(), Name::Query)?;
            self.raw().query_counter(query.raw, glow::TIMESTAMP);
            query
        };
        self.check("starting a timer")?;
        Ok(Some(Timestamp {
            query,
            disturbances,
        }))
    }

    /// Waits for both timestamps, and returns the nanoseconds between them. None, if the clock was
    /// disturbed meanwhile, as by a change of the GPU's speed or by its going to sleep.
    pub fn time_between(&self, start: &Timestamp, end: &Timestamp) -> Result<Option<u64>> {
        let elapsed = self
            .read_timestamp(end)?
            .saturating_sub(self.read_timestamp(start)?);
        Ok((self.disturbances() == start.disturbances).then_some(elapsed))
    }

    /// ES has one flag for a disturbance, which asking clears. So we count for all our timers.
    fn disturbances(&self) -> u64 {
        let count = &self.driver.clock_disturbances;
        // SAFETY: the gate is held. On ES, timer queries come with the extension that has this name.
        if self.caps().dialect.es && unsafe { self.raw().get_parameter_i32(GPU_DISJOINT_EXT) } != 0
        {
            count.update(|count| count + 1);
        }
        count.get()
    }

    /// Waits for a timestamp, and returns it in nanoseconds.
    fn read_timestamp(&self, timestamp: &Timestamp) -> Result<u64> {
        // SAFETY: the gate is held, the context has timer queries, and no query buffer is bound.
        let time = unsafe {
            self.raw()
                .get_query_parameter_u64(timestamp.query.raw, glow::QUERY_RESULT)
        };
        self.verify("reading a timer").map(|()| time)
    }
}
