//! Lesson 16: a fluid. Two dyes swirl in a stirred liquid, on a grid that wraps around.
//!
//! The method is Stam's "stable fluids". A step is four kernels, from `glsl/examples/`:
//!
//! 1. `advect.glsl` carries the velocity along itself. That squeezes the liquid in some places and
//!    thins it in others, which a real liquid would not allow.
//! 2. `divergence.glsl` measures that: how much more leaves each cell than enters it.
//! 3. `relax.glsl` works toward the pressure that would undo it, by ping-pong.
//! 4. `project.glsl` lets that pressure push.
//!
//! Then `advect.glsl` carries the dyes along. Every kernel reads only a window, so the grid may be
//! of any size. Velocities are in cells a step.
//!
//! `scripts/lessons 16 --release -- [WIDTHxHEIGHT [STEPS]]`

mod common;

use std::time::Instant;

use common::picture::{self, Picture};
use common::plane::Plane;
use quadpass::{
    Access, Array2, BlurOptions, Border, Context, Filter, Input, Kernel, PingPong, Sampler, ops,
};

/// The most cells that anything moves in a step.
const REACH: u16 = 2;
/// Too few to solve for the pressure exactly. The next step takes up the divergence that is left.
const SWEEPS: usize = 20;

/// The x and y of a velocity, or the amounts of two dyes.
type Field = Array2<[f32; 2]>;

struct Solver {
    advect: Kernel,
    divergence: Kernel,
    relax: Kernel,
    project: Kernel,
}

impl Solver {
    fn new(gpu: &Context) -> quadpass::Result<Self> {
        let point = Input::new(Access::Point);
        let window = Input::new(Access::Window { radius: 1 }).border(Border::Wrap);
        let sampler = Sampler::new(Filter::Linear)
            .address(Border::Wrap)
            .radius(REACH.into());

        let advect = Kernel::builder("advect", include_str!("../glsl/examples/advect.glsl"))
            .input("field", Input::sampled(sampler).channels(2))
            .input("velocity", point.channels(2))
            .uniform::<f32>("reach");
        let source = include_str!("../glsl/examples/divergence.glsl");
        let divergence =
            Kernel::builder("divergence", source).input("velocity", window.channels(2));
        let relax = Kernel::builder("relax", include_str!("../glsl/examples/relax.glsl"))
            .input("pressure", window)
            .input("divergence", point);
        let project = Kernel::builder("project", include_str!("../glsl/examples/project.glsl"))
            .input("velocity", point.channels(2))
            .input("pressure", window);
        Ok(Self {
            advect: advect.build(gpu)?,
            divergence: divergence.build(gpu)?,
            relax: relax.build(gpu)?,
            project: project.build(gpu)?,
        })
    }

    /// `field`, carried along for one step.
    fn carry(&self, field: &Field, velocity: &Field) -> quadpass::Result<Field> {
        let call = self.advect.bind("field", field).bind("velocity", velocity);
        call.set("reach", f32::from(REACH)).run()
    }

    /// The velocity one step later.
    fn step(&self, velocity: &Field) -> quadpass::Result<Field> {
        let carried = self.carry(velocity, velocity)?;
        let divergence = self.divergence.bind("velocity", &carried).run::<f32>()?;

        let mut pressure = PingPong::new(velocity.context().zeros::<f32>(velocity.shape())?)?;
        for _ in 0..SWEEPS {
            let relax = self.relax.bind("divergence", &divergence);
            pressure.step(|from, to| relax.bind("pressure", from).run_into(to))?;
        }

        let project = self.project.bind("velocity", &carried);
        project.bind("pressure", pressure.current()).run()
    }
}

fn main() -> common::Result {
    let (rows, cols) = common::shape_argument()?;
    let steps: usize = std::env::args()
        .nth(2)
        .map_or(Ok(10), |text| text.parse())?;
    if steps == 0 {
        return Err("there must be a step to check".into());
    }
    let gpu = common::open()?;
    let solver = Solver::new(&gpu)?;

    // Blurred noise makes eddies. The blur leaves it within about 0.03 of its mean, so 30 times
    // that is about a cell a step.
    let noise = common::random(2 * rows * cols, 1);
    let noise = gpu.upload((rows, cols), noise.as_chunks::<2>().0)?;
    let eddies = ops::blur(&noise, &BlurOptions::sigma(3.0).border(Border::Wrap))?;
    let mut velocity: Field = ops::evaluate("30 * (eddies - 0.5)", &[("eddies", &eddies)])?;
    // One dye starts in upright stripes, and the other in level ones.
    let stripe = |place: usize| (place / 10 % 2) as f32;
    let stripes = (0..rows * cols).map(|i| [stripe(i % cols), stripe(i / cols)]);
    let mut dye = gpu.upload((rows, cols), &stripes.collect::<Vec<_>>())?;

    let first_dye = dye.to_vec()?;

    let start = Instant::now();
    for step in 1..=steps {
        let next_velocity = solver.step(&velocity)?;
        let next_dye = solver.carry(&dye, &next_velocity)?;
        if step == steps {
            gpu.finish()?;
            println!(
                "{steps} steps of {cols}x{rows} took {:.1?}",
                start.elapsed()
            );
            save_picture(&first_dye, &next_dye)?;
            check_step([&velocity, &dye], [&next_velocity, &next_dye])?;
        }
        velocity = next_velocity;
        dye = next_dye;
    }
    Ok(())
}

/// Shows the dyes as they began and as they are now.
fn save_picture(first: &[[f32; 2]], now: &Field) -> common::Result {
    const ORANGE: picture::Colour = [230, 140, 0];
    const BLUE: picture::Colour = [0, 90, 170];

    let cols = now.shape().cols;
    let rows = now.shape().rows;
    // A large grid is shown at every second cell, or third, to keep a panel within 640 pixels.
    let skip = rows.max(cols).div_ceil(640);
    let panel = |dyes: &[[f32; 2]]| {
        Picture::from_fn((rows.div_ceil(skip), cols.div_ceil(skip)), |x, y| {
            let [upright, level] = dyes[skip * (y * cols + x)];
            let tinted = picture::mix(picture::WHITE, ORANGE, upright);
            // The blue is not opaque, so that the orange shows through it.
            picture::mix(tinted, BLUE, 0.7 * level)
        })
    };
    let panels = [panel(first), panel(&now.to_vec()?)];
    let name = format!("{cols}x{rows}");
    Picture::sheet(&panels, 2).save(&name, "the two dyes at the start, and after the last step")
}

/// Repeats one step on the CPU. A flow magnifies rounding, so over many the two would drift apart.
fn check_step(before: [&Field; 2], after: [&Field; 2]) -> common::Result {
    let velocity = Plane::read(before[0].as_dyn())?;
    let dye: [Plane; 2] = Plane::read(before[1].as_dyn())?;
    let next_velocity = Plane::read(after[0].as_dyn())?;
    let next_dye: [Plane; 2] = Plane::read(after[1].as_dyn())?;
    let (rows, cols) = dye[0].shape();

    let carried = velocity.each_ref().map(|part| carry(part, &velocity));
    let squeezed = divergence(&carried);
    let pressure = solve_for_pressure(&squeezed);

    // A sample's position is an `f32`, which is coarser the further it is from 0.
    let tolerance = 2.0 * rows.max(cols) as f32 * f32::EPSILON;
    for (axis, (dx, dy)) in [(1, 0), (0, 1)].into_iter().enumerate() {
        let pushed = Plane::from_fn((rows, cols), |x, y| {
            carried[axis].at(x, y) - (pressure.at(x, y) - pressure.wrapped(x - dx, y - dy))
        });
        let got = next_velocity[axis].to_f32();
        common::check(
            ["velocity x", "velocity y"][axis],
            cols,
            &got,
            &pushed.to_f32(),
            tolerance,
        )?;
    }
    for (i, name) in ["the orange dye", "the blue dye"].into_iter().enumerate() {
        let got = next_dye[i].to_f32();
        let expected = carry(&dye[i], &next_velocity).to_f32();
        common::check(name, cols, &got, &expected, tolerance)?;
    }

    // Both could share a wrong sign. But each sweep shrinks every wave in the divergence that
    // the push will leave, so with the right signs the push must lessen it.
    let left = divergence(&next_velocity).norm() / squeezed.norm();
    println!("the pressure left {left:.2} of the divergence");
    if left < 1.0 {
        Ok(())
    } else {
        Err("the pressure did not lessen the divergence".into())
    }
}

fn carry(field: &Plane, [u, v]: &[Plane; 2]) -> Plane {
    let reach = f64::from(REACH);
    let mix = |a: f64, b: f64, share: f64| a + share * (b - a);
    Plane::from_fn(field.shape(), |x, y| {
        let from_x = x as f64 - u.at(x, y).clamp(-reach, reach);
        let from_y = y as f64 - v.at(x, y).clamp(-reach, reach);
        let left = from_x.floor() as isize;
        let top = from_y.floor() as isize;
        let in_row = |row| {
            let share = from_x - left as f64;
            mix(
                field.wrapped(left, row),
                field.wrapped(left + 1, row),
                share,
            )
        };
        mix(in_row(top), in_row(top + 1), from_y - top as f64)
    })
}

fn divergence([u, v]: &[Plane; 2]) -> Plane {
    Plane::from_fn(u.shape(), |x, y| {
        (u.wrapped(x + 1, y) - u.at(x, y)) + (v.wrapped(x, y + 1) - v.at(x, y))
    })
}

fn solve_for_pressure(divergence: &Plane) -> Plane {
    let mut pressure = Plane::from_fn(divergence.shape(), |_, _| 0.0);
    for _ in 0..SWEEPS {
        pressure = Plane::from_fn(divergence.shape(), |x, y| {
            let beside = pressure.wrapped(x + 1, y) + pressure.wrapped(x - 1, y);
            let above_and_below = pressure.wrapped(x, y + 1) + pressure.wrapped(x, y - 1);
            let balanced = (beside + above_and_below - divergence.at(x, y)) / 4.0;
            0.2 * pressure.at(x, y) + 0.8 * balanced
        });
    }
    pressure
}
