//! Runs a compute shader that works on storage buffers.
//!
//! It needs no plan, since it reads no neighbours and sums no slices. It is only cut at the seams of
//! its arrays, and so that no command has too much work. Its program sits no exam: the algorithm that
//! it belongs to is [rehearsed](Context::rehearse) instead.

use super::launch::{Bound, Few, Finish, Launch, Purpose, Target};
use super::pass::Shader;
use super::uniforms::Uniforms;
use crate::context::Context;
use crate::error::Result;
use crate::geom::{Rect, Span, X, Y};
use crate::gl::{Buffer, Gl, Output, Texture};
use crate::grid::Grid;
use crate::layout::{Encoding, Layout};
use crate::limits::MAX_WORKGROUPS;

/// The work for one element, in multiply-adds. These shaders do little arithmetic, but wait on
/// scattered memory and on barriers.
const COST: u64 = 64;

pub(crate) struct Dispatch<'a> {
    context: &'a Context,
    shader: Shader,
    /// Each is bound at its own index.
    buffers: &'a [&'a Buffer],
}

/// One command.
struct Command<'a> {
    inputs: Few<Bound<'a>>,
    output: Option<&'a Texture>,
    layout: Layout,
    /// Its elements in the texture that it writes. With none, only the shader gives this a meaning.
    rect: Rect,
    /// What its uniforms are set for.
    piece: Rect,
    /// The elements or words that it works on.
    elements: u64,
}

impl<'a> Dispatch<'a> {
    pub fn new(context: &'a Context, shader: Shader, buffers: &'a [&'a Buffer]) -> Self {
        Self {
            context,
            shader,
            buffers,
        }
    }

    /// Runs a workgroup for each of `count` blocks of `len` words.
    pub fn over_blocks(
        &self,
        count: u64,
        len: usize,
        uniforms: impl Fn(&Uniforms<'_>),
    ) -> Result<()> {
        let most = (self.most_elements() / len).clamp(1, MAX_WORKGROUPS);
        let commands = Span::new(0, count as usize).chunks(most).map(|blocks| {
            // In this layout a piece's corner and width count workgroups.
            let rect = Rect([blocks, Span::new(0, 1)]);
            Command {
                inputs: Few::new(),
                output: None,
                layout: Layout::wide(Encoding::F32, 4),
                rect,
                piece: rect,
                elements: (blocks.len() * len) as u64,
            }
        });
        self.run(commands.collect(), &|_, set| uniforms(set))
    }

    /// Runs over every element of some grids of one shape. The first gives the size of a quad.
    pub fn reading(&self, grids: &[&Grid], uniforms: impl Fn(Rect, &Uniforms<'_>)) -> Result<()> {
        let command = |piece: Rect| Command {
            inputs: grids.iter().map(|grid| bound(grid, piece)).collect(),
            output: None,
            layout: grids[0].layout(),
            rect: Rect::whole(piece.size()),
            piece,
            elements: piece.area(),
        };
        self.run(self.pieces(grids).map(command).collect(), &uniforms)
    }

    /// Runs over every element of a grid, and stores to it.
    pub fn writing(&self, grid: &Grid, uniforms: impl Fn(Rect, &Uniforms<'_>)) -> Result<()> {
        let command = |piece: Rect| {
            let (tile, corner) = grid.locate(piece.corner());
            Command {
                inputs: Few::new(),
                output: Some(tile),
                layout: grid.layout(),
                rect: Rect::at(corner, piece.size()),
                piece,
                elements: piece.area(),
            }
        };
        self.run(self.pieces(&[grid]).map(command).collect(), &uniforms)
    }

    fn most_elements(&self) -> usize {
        let elements = self.context.caps().work_per_pass(true) / COST;
        elements.min(i32::MAX as u64) as usize
    }

    /// Rectangles that each lie in one tile of every grid. They are cut across only at seams.
    fn pieces(&self, grids: &[&Grid]) -> impl Iterator<Item = Rect> {
        let mut pieces = vec![grids[0].rect()];
        for grid in grids {
            let in_tiles = |piece: &Rect| piece.cut_at_multiples(grid.tiling.tile);
            pieces = pieces.iter().flat_map(in_tiles).collect();
        }
        let most = self.most_elements();
        pieces.into_iter().flat_map(move |piece| {
            let bands = piece[Y].chunks((most / piece[X].len()).max(1));
            bands.map(move |rows| Rect([piece[X], rows]))
        })
    }

    fn run(
        &self,
        commands: Vec<Command<'_>>,
        uniforms: &dyn Fn(Rect, &Uniforms<'_>),
    ) -> Result<()> {
        let context = self.context;
        let gl = context.enter()?;
        let writer = gl.new_writer();
        let mut unsent = 0;
        gl.await_storage();
        for (index, command) in commands.iter().enumerate() {
            self.launch(&gl, command, writer, &|set| uniforms(command.piece, set))?;
            // A watchdog times together all that is sent together.
            unsent += command.elements;
            if unsent >= self.most_elements() as u64 / 2 {
                gl.flush();
                unsent = 0;
            }
            context.report(&gl, (index + 1) as f64 / commands.len() as f64)?;
        }
        gl.check("running a pass")
    }

    fn launch(
        &self,
        gl: &Gl<'_>,
        command: &Command<'_>,
        writer: u64,
        uniforms: &dyn Fn(&Uniforms<'_>),
    ) -> Result<()> {
        let textures = command.output.as_slice();
        let target = Target {
            output: Output { textures, writer },
            layout: command.layout,
            rect: command.rect,
        };
        let launch = Launch {
            outputs: 0..textures.len(),
            ..Launch::new(&self.shader, &command.inputs, Finish::NONE, target)
        };
        let compiled = self.context.program(gl, &launch.spec())?;
        self.context.count_launch(self.shader.stage);
        // A progress callback may have bound others.
        gl.bind_storage(self.buffers);
        launch.issue(gl, &compiled, uniforms, Purpose::Work)
    }
}

/// The tile that holds `piece`, to be read from the piece's corner.
fn bound(grid: &Grid, piece: Rect) -> Bound<'_> {
    let tiling = grid.tiling;
    let (tile, corner) = grid.locate(piece.corner());
    let index = [X, Y].map(|axis| piece[axis].start / tiling.tile[axis]);
    Bound {
        shift: corner.map(|at| at as i64),
        ..Bound::whole(tile, grid.layout(), tiling.tile_rect(index).size())
    }
}
