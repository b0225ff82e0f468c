//! Random systems of kernels, with their GLSL and what they give in `f64`.
//!
//! Each output is a weighted average of reads, so an error of any step lasts to the end, and rounding
//! errors only add up. A small push that depends on the position and the step keeps it from settling.

use std::collections::HashMap;

use fastrand::Rng;
use quadpass::{Access, Border, Chain, Context, Input, Kernel};

use crate::support::{BORDERS, Image, float_type};

/// The value of every kernel's uniform.
pub const PUSH: f32 = 0.015625;
/// The shape of an input that is read anywhere and is no field.
const TABLE: (usize, usize) = (3, 5);

pub type Arrays = HashMap<String, Image>;

/// An array that the system is given.
#[derive(Clone, Debug)]
pub struct Given {
    pub name: String,
    channels: usize,
    access: Access,
}

#[derive(Clone, Debug)]
struct Read {
    name: String,
    channels: usize,
    access: Access,
    border: [Border; 2],
}

/// How a term reads its input.
#[derive(Clone, Copy, Debug)]
enum Place {
    Offset([i64; 2]),
    /// The mean of the row from `-radius` to `radius`, in a loop.
    Row(i64),
    /// With the axes of the position swapped.
    Swapped,
}

#[derive(Clone, Debug)]
struct Term {
    read: usize,
    place: Place,
    weight: f64,
}

#[derive(Clone, Debug)]
struct Output {
    name: String,
    channels: usize,
    terms: Vec<Term>,
}

#[derive(Clone, Debug)]
struct Stage {
    reads: Vec<Read>,
    outputs: Vec<Output>,
    is_pushed: bool,
}

#[derive(Clone, Debug)]
pub struct System {
    /// The fields come first.
    pub given: Vec<Given>,
    pub fields: usize,
    stages: Vec<Stage>,
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

impl System {
    pub fn random(rng: &mut Rng) -> Self {
        let fields = pick(rng, &[1, 1, 2]);
        let mut given = Vec::new();
        for index in 0..fields + rng.usize(0..=2) {
            let channels = pick(rng, &[1, 1, 1, 1, 2, 3, 4]);
            let window = Access::Window { radius: 0 };
            let access = match index < fields {
                true => window,
                false => pick(rng, &[window, window, Access::Broadcast, Access::Anywhere]),
            };
            let name = format!("in{index}");
            given.push(Given {
                name,
                channels,
                access,
            });
        }

        // Mostly the windows agree on whether they wrap, as they must to be fused.
        let usual = [(); 2].map(|()| pick(rng, &BORDERS));
        let count = pick(rng, &[1, 1, 2, 3]);
        let mut known = given.clone();
        let mut stages = Vec::new();
        for index in 0..count {
            let passing = Given {
                name: format!("passing{index}"),
                channels: pick(rng, &[1, 1, 2]),
                access: Access::Window { radius: 0 },
            };
            // With two fields, the first may be updated early, and read anew by the later stages.
            let leapfrogs = fields == 2 && count == 2;
            let makes = match index + 1 == count {
                true => given[usize::from(leapfrogs)..fields].to_vec(),
                false if leapfrogs => given[..1].to_vec(),
                false => vec![passing],
            };
            stages.push(Stage::random(rng, &known, &makes, usual));
            // A later stage reads the fields and what was made last.
            known = given[..fields].to_vec();
            known.extend(
                makes
                    .into_iter()
                    .filter(|made| made.name.starts_with("passing")),
            );
        }
        Self {
            given,
            fields,
            stages,
        }
    }

    pub fn is_chain(&self) -> bool {
        self.stages.len() > 1
    }

    pub fn arrays(&self, (rows, cols): (usize, usize), rng: &mut Rng) -> Arrays {
        let array = |given: &Given| {
            let (rows, cols) = match given.access {
                Access::Anywhere => TABLE,
                Access::Broadcast => pick(rng, &[(1, 1), (1, cols), (rows, 1)]),
                _ => (rows, cols),
            };
            (
                given.name.clone(),
                Image::random(rows, cols, given.channels, rng.u64(..)),
            )
        };
        self.given.iter().map(array).collect()
    }

    /// Each stage as a kernel of its own, with the names of its outputs.
    pub fn kernels(&self, gpu: &Context) -> Vec<(Kernel, Vec<&str>)> {
        let mut kernels = Vec::new();
        for stage in &self.stages {
            let names = stage.outputs.iter().map(|output| output.name.as_str());
            kernels.push((stage.kernel(gpu), names.collect()));
        }
        kernels
    }

    /// All of it as one kernel.
    pub fn kernel(&self, gpu: &Context) -> Kernel {
        let mut kernels = self.kernels(gpu);
        if !self.is_chain() {
            return kernels.remove(0).0;
        }
        let mut chain = Chain::new();
        for (kernel, outputs) in &kernels {
            chain = chain.then(kernel, outputs);
        }
        let fields = self.given[..self.fields].iter();
        let results: Vec<_> = fields.map(|field| field.name.as_str()).collect();
        chain.build(&results).unwrap()
    }

    /// The fields after these steps.
    pub fn reference(&self, arrays: &Arrays, steps: std::ops::Range<u64>) -> Vec<Image> {
        let mut arrays = arrays.clone();
        for step in steps {
            for stage in &self.stages {
                let made = stage
                    .outputs
                    .iter()
                    .map(|output| (output.name.clone(), stage.compute(output, &arrays, step)));
                let made: Vec<_> = made.collect();
                arrays.extend(made);
            }
        }
        let fields = self.given[..self.fields].iter();
        fields.map(|field| arrays[&field.name].clone()).collect()
    }
}

impl Stage {
    fn random(rng: &mut Rng, known: &[Given], makes: &[Given], usual: [Border; 2]) -> Self {
        let mut reads = Vec::new();
        for given in known {
            let other = |rng: &mut Rng, usual: Border| match pick(rng, &BORDERS) {
                other if (other == Border::Wrap) == (usual == Border::Wrap) => other,
                other if rng.usize(..12) == 0 => other,
                _ => usual,
            };
            let (access, border) = match given.access {
                Access::Broadcast => (given.access, [Border::Clamp; 2]),
                Access::Anywhere => (given.access, [(); 2].map(|()| pick(rng, &BORDERS))),
                _ => {
                    let access = match pick(rng, &[0, 0, 1, 1, 1, 1, 2, 2, 3]) {
                        0 => Access::Point,
                        radius => Access::Window { radius },
                    };
                    (access, usual.map(|usual| other(rng, usual)))
                }
            };
            reads.push(Read {
                name: given.name.clone(),
                channels: given.channels,
                access,
                border,
            });
        }
        let output = |made: &Given| Output {
            name: made.name.clone(),
            channels: made.channels,
            terms: random_terms(rng, &reads),
        };
        let outputs = makes.iter().map(output).collect();
        Self {
            reads,
            outputs,
            is_pushed: rng.bool(),
        }
    }

    fn kernel(&self, gpu: &Context) -> Kernel {
        // Every stage has these names, and a variable that must start afresh for each element.
        let mut source =
            "float calls = 0.0;\nfloat once() { calls += 1.0; return calls; }\n".to_owned();
        source += "void kernel(ivec2 p";
        for (index, output) in self.outputs.iter().enumerate() {
            source += &format!(", out {} out{index}", float_type(output.channels));
        }
        source += ") {\n    float one = once();\n    float extra = push;\n";
        if self.is_pushed {
            source += "    extra *= float(imod(p.x + 2 * p.y + 3 * step_index + out_size.x - in0_size.y, 7) - 3);\n";
        }
        for (index, output) in self.outputs.iter().enumerate() {
            let element = float_type(output.channels);
            source += &format!("    out{index} = {element}(extra * one);\n");
            for term in &output.terms {
                let read = &self.reads[term.read];
                let name = &read.name;
                let (looping, weight, call) = match term.place {
                    Place::Offset([dx, dy]) => {
                        (String::new(), term.weight, format!("{name}({dx}, {dy})"))
                    }
                    Place::Swapped => (String::new(), term.weight, format!("{name}_at(p.yx)")),
                    Place::Row(radius) => (
                        format!("for (int i = -{radius}; i <= {radius}; i++) "),
                        term.weight / (2 * radius + 1) as f64,
                        format!("{name}(i, 0)"),
                    ),
                };
                let lane =
                    |channel: usize| ['x', 'y', 'z', 'w'][source_channel(channel, read.channels)];
                let value = match read.channels {
                    1 => call,
                    _ => format!(
                        "{call}.{}",
                        String::from_iter((0..output.channels).map(lane))
                    ),
                };
                source += &format!("    {looping}out{index} += {weight:?} * {value};\n");
            }
        }
        source += "}\n";

        let mut builder = Kernel::builder("random", source).uniform::<f32>("push");
        for read in &self.reads {
            let [across, down] = read.border;
            let input = Input::new(read.access).channels(read.channels);
            builder = builder.input(&read.name, input.border_xy(across, down));
        }
        builder.build(gpu).unwrap()
    }

    fn compute(&self, output: &Output, arrays: &Arrays, step: u64) -> Image {
        let Image { rows, cols, .. } = arrays["in0"];
        let sources: Vec<_> = self.reads.iter().map(|read| &arrays[&read.name]).collect();
        Image::from_fn(rows, cols, output.channels, |y, x, channel| {
            let [x, y] = [x as i64, y as i64];
            let mut value = f64::from(PUSH);
            if self.is_pushed {
                let phase = x + 2 * y + 3 * step as i64 + cols as i64 - rows as i64;
                value *= (phase.rem_euclid(7) - 3) as f64;
            }
            for term in &output.terms {
                let read = &self.reads[term.read];
                let at = |x, y| {
                    bordered(
                        sources[term.read],
                        [x, y],
                        source_channel(channel, read.channels),
                        read.border,
                    )
                };
                value += term.weight
                    * match term.place {
                        Place::Offset([dx, dy]) => at(x + dx, y + dy),
                        Place::Swapped => at(y, x),
                        Place::Row(radius) => {
                            let sum: f64 = (-radius..=radius).map(|dx| at(x + dx, y)).sum();
                            sum / (2 * radius + 1) as f64
                        }
                    };
            }
            value
        })
    }
}

/// One term or more for each input, whose weights add up to 1.
fn random_terms(rng: &mut Rng, reads: &[Read]) -> Vec<Term> {
    let mut terms = Vec::new();
    for (index, read) in reads.iter().enumerate() {
        let mut places = vec![Place::Offset([0, 0])];
        match read.access {
            Access::Anywhere => places.push(Place::Swapped),
            Access::Window { radius } if rng.usize(..5) == 0 => {
                places[0] = Place::Row(radius as i64)
            }
            Access::Window { radius } => {
                let radius = radius as i64;
                places[0] =
                    Place::Offset([pick(rng, &[-radius, radius]), rng.i64(-radius..=radius)]);
                places.push(Place::Offset([(); 2].map(|()| rng.i64(-radius..=radius))));
            }
            _ => {}
        }
        // A constant that weighed much would soon outweigh the fields, and hide their errors.
        let weight = if index == 0 || read.name.starts_with("passing") {
            1.0
        } else {
            0.1
        };
        terms.extend(places.into_iter().map(|place| Term {
            read: index,
            place,
            weight,
        }));
    }
    let total: f64 = terms.iter().map(|term| term.weight).sum();
    terms.iter_mut().for_each(|term| term.weight /= total);
    terms
}

/// The channel of an input that an output's channel reads.
fn source_channel(channel: usize, channels: usize) -> usize {
    (channel + 1) % channels
}

/// An element, with a border mode for each axis.
fn bordered(image: &Image, at: [i64; 2], channel: usize, border: [Border; 2]) -> f64 {
    let mut inside = [0; 2];
    for (axis, len) in [image.cols, image.rows].into_iter().enumerate() {
        let len = len as i64;
        let mut index = at[axis];
        while !(0..len).contains(&index) {
            index = match border[axis] {
                Border::Constant(value) => return value.into(),
                Border::Wrap => index.rem_euclid(len),
                Border::Reflect if index < 0 => -1 - index,
                Border::Reflect => 2 * len - 1 - index,
                Border::Mirror if len > 1 && index < 0 => -index,
                Border::Mirror if len > 1 => 2 * len - 2 - index,
                _ => index.clamp(0, len - 1),
            };
        }
        inside[axis] = index as usize;
    }
    image.at(inside[1], inside[0], channel)
}
