//! What a trip uploads for each block, how much memory the block takes, and how it is computed.

use crate::error::Result;
use crate::exec::Few;
use crate::geom::Rect;
use crate::grid::{Grid, Outline};
use crate::kernel::call::Binding;
use crate::kernel::course::{Course, Held};
use crate::kernel::frame::Frame;
use crate::kernel::input::footprint;
use crate::kernel::portable::FAULT_CHANNELS;
use crate::stream::{Fed, Feed, Work};

/// One trip of a call, as the work of a sweep.
pub(super) struct Streamed<'a> {
    pub course: Course<'a>,
    /// Each input, if all of it is on the GPU.
    pub resident: &'a [Option<Held<'a>>],
    /// How many of the results go back to the host.
    pub sent: usize,
    /// Whether to leave room for fields that come as floats in a later trip.
    pub fields_return: bool,
}

impl Streamed<'_> {
    /// One for each input that is not resident.
    pub fn feeds<'b>(&self, bindings: &[Binding<'b>]) -> Vec<Feed<'b>> {
        let margins = &self.course.margins;
        let mut feeds = Vec::new();
        for (index, (binding, resident)) in bindings.iter().zip(self.resident).enumerate() {
            if let (Binding::Host(host), None) = (*binding, resident) {
                let margin = margins.of_input(index);
                feeds.push(Feed {
                    host,
                    footprint: footprint(margin, host.shape(), margins.whole, [0, 0]),
                    edges: margins.edges(),
                });
            }
        }
        feeds
    }
}

impl Work for Streamed<'_> {
    fn outlines(&self, block: [usize; 2], _: &[Outline<'_>]) -> (Vec<Outline<'_>>, u64) {
        let margins = &self.course.margins;
        let recipe = margins.recipe;
        let context = self.course.context();
        let size = margins.largest_frame(block, margins.widest());
        let floats = |&channels: &usize| Outline::floats(context, size, channels);
        let bytes =
            |channels: &[usize]| -> u64 { channels.iter().map(|each| floats(each).bytes()).sum() };

        // The sweep counts the results that are sent. The other values that the links make lie beside.
        let made = &recipe.channels[recipe.inputs.len()..];
        let sent = &recipe.result_channels[..self.sent];
        let mut beside = bytes(made) - bytes(sent);
        let fields = &recipe.result_channels[..recipe.field_count()];
        if margins.steps > 1 {
            // The spare set, which the rounds write by turns with the results.
            beside += bytes(fields);
        }
        if self.fields_return {
            for (index, &channels) in fields.iter().enumerate() {
                let size = margins.largest_frame(block, margins.of_input(index));
                beside += Outline::floats(context, size, channels).bytes();
            }
        }
        let mut links = recipe.links.iter();
        if links.any(|link| link.definition.inspector.is_some()) {
            beside += bytes(&[FAULT_CHANNELS]);
        }
        (sent.iter().map(floats).collect(), beside)
    }

    fn run(&self, block: Rect, views: &[Fed]) -> Result<Vec<(Grid, Rect)>> {
        // Each input is whole on the GPU, or else the next of the views.
        let mut views = views.iter();
        let mut inputs = Few::new();
        for resident in self.resident {
            let next_view = || {
                let fed = views.next()?;
                Some(Held::part(&fed.grid, Frame(fed.views), fed.shape))
            };
            inputs.extend(resident.or_else(next_view));
        }

        let context = self.course.context();
        let frame = self.course.frame(block);
        let mut results = Vec::new();
        for &channels in &self.course.margins.recipe.result_channels {
            results.push(Grid::floats(context, frame.shape(), channels)?);
        }
        let outputs: Few<_> = results.iter().collect();
        self.course.run(&inputs, block, &outputs)?;
        drop(outputs);

        let part = Rect::at(frame.place_of(block.corner()), block.size());
        let sent = results.into_iter().take(self.sent);
        Ok(sent.map(|grid| (grid, part)).collect())
    }
}
