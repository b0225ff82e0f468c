//! Chooses the scene for what the command line asked to see.

use anyhow::Result;
use quadpass::{Border, Context};

use super::filter::Filter;
use super::live::{Live, Plan};
use super::scene::Scene;
use crate::files::Data;

/// What to show, before there is a context to show it with.
pub enum Subject {
    Image {
        data: Data,
        sigma: f64,
        border: Border,
    },
    Kernel(Box<Plan>),
}

impl Subject {
    pub fn stage(self, gpu: &Context) -> Result<Box<dyn Scene>> {
        Ok(match self {
            Self::Image {
                data,
                sigma,
                border,
            } => Box::new(Filter::new(gpu, data, sigma, border)?),
            Self::Kernel(plan) => Box::new(Live::new(gpu, *plan)?),
        })
    }
}
