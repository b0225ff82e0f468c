//! Reads what follows `#pragma quadpass`.
//!
//! A line is a list of *items*. Each is a word, which may have arguments in parentheses:
//!
//! ```text
//! input vec3 src window(2) border(wrap, constant(1.0)) sampler(linear, srgb)
//! uniform rate range(0.0, 0.25)
//! ```

use crate::border::Border;
use crate::filter::Filter;
use crate::kernel::{Access, Input, Sampler};
use crate::syntax::token::{Token, is_word};
use crate::syntax::values::{Known, Outcome};
use crate::syntax::words::float_channels;

const FORMS: &str = "write `input TYPE NAME SETTINGS` or `uniform NAME range(LOW, HIGH)`";
const SETTINGS: &str =
    "point, broadcast, window(RADIUS), anywhere, border(MODE) or sampler(FILTER)";
const MODES: &str = "clamp, reflect, mirror, wrap or constant(VALUE)";

/// What a line declares.
pub(super) enum Statement<'a> {
    Input(&'a str, Input),
    /// A uniform's name, and the least and the most that it may be.
    Range(&'a str, f64, f64),
}

struct Item<'t, 'a> {
    word: &'a str,
    arguments: Vec<&'t [Token<'a>]>,
}

pub(super) fn parse<'a>(tokens: &[Token<'a>], known: &Known<'_>) -> Outcome<Statement<'a>> {
    let items = items(tokens)?;
    let bare = |index: usize| {
        let item = items.get(index).filter(|item| item.arguments.is_empty());
        item.map(|item| item.word)
    };
    let channels = bare(1).and_then(float_channels);
    match (bare(0), bare(1), channels) {
        (Some("input"), _, Some(channels)) => {
            let name = bare(2).ok_or("the input's name must follow its type")?;
            let input = input(&items[3..], known)?;
            Ok(Statement::Input(name, input.channels(channels)))
        }
        (Some("input"), Some(name), None) => Ok(Statement::Input(name, input(&items[2..], known)?)),
        (Some("uniform"), Some(name), _) => match &items[2..] {
            [
                Item {
                    word: "range",
                    arguments,
                },
            ] if arguments.len() == 2 => {
                let least = known.number(arguments[0])?;
                let most = known.number(arguments[1])?;
                Ok(Statement::Range(name, least, most))
            }
            _ => Err("`range(LOW, HIGH)` must follow the uniform's name".into()),
        },
        _ => Err(FORMS.into()),
    }
}

fn items<'t, 'a>(mut rest: &'t [Token<'a>]) -> Outcome<Vec<Item<'t, 'a>>> {
    let mut items = Vec::new();
    while let Some(first) = rest.split_off_first() {
        let word = first.text;
        if !is_word(word) {
            return Err(format!(
                "`{}` is not expected; {FORMS}",
                word.escape_debug()
            ));
        }
        let mut arguments = Vec::new();
        if rest.first().is_some_and(|next| next.text == "(") {
            (arguments, rest) = split_arguments(rest).ok_or("a `(` is never closed")?;
        }
        items.push(Item { word, arguments });
    }
    Ok(items)
}

/// For tokens that start with `(`: what lies between its commas, and what follows its `)`.
fn split_arguments<'t, 'a>(
    tokens: &'t [Token<'a>],
) -> Option<(Vec<&'t [Token<'a>]>, &'t [Token<'a>])> {
    let mut arguments = Vec::new();
    let mut start = 1;
    let mut open_parentheses = 0;
    for (at, token) in tokens.iter().enumerate() {
        match (token.text, open_parentheses) {
            ("(", _) => open_parentheses += 1,
            (",", 1) => {
                arguments.push(&tokens[start..at]);
                start = at + 1;
            }
            (")", 1) => {
                arguments.push(&tokens[start..at]);
                return Some((arguments, &tokens[at + 1..]));
            }
            (")", _) => open_parentheses -= 1,
            _ => {}
        }
    }
    None
}

/// An input of one channel, from its settings in any order.
fn input(settings: &[Item<'_, '_>], known: &Known<'_>) -> Outcome<Input> {
    let mut footprint = Setting::named("footprint");
    let mut borders = Setting::named("border");
    let mut sampling = Setting::named("sampler");
    for Item { word, arguments } in settings {
        match (*word, &arguments[..]) {
            ("point", []) => footprint.set(Access::Point)?,
            ("broadcast", []) => footprint.set(Access::Broadcast)?,
            ("anywhere", []) => footprint.set(Access::Anywhere)?,
            ("window", [radius]) => {
                let radius = known.count(radius)?;
                footprint.set(Access::Window { radius })?;
            }
            ("border", [both]) => borders.set([border(both, known)?; 2])?,
            ("border", [across, down]) => {
                borders.set([border(across, known)?, border(down, known)?])?;
            }
            ("sampler", [filter, options @ ..]) => {
                sampling.set(sampler(filter, options, known)?)?
            }
            _ => return Err(format!("this `{word}` is not one of {SETTINGS}")),
        }
    }

    let access = footprint.value.unwrap_or(Access::Anywhere);
    let [across, down] = borders.value.unwrap_or_default();
    let sampler = (sampling.value).map(|sampler| sampler.address_xy(across, down));
    Ok(match (sampler, access) {
        (None, _) => Input::new(access).border_xy(across, down),
        (Some(sampler), Access::Anywhere) => Input::sampled(sampler),
        (Some(sampler), Access::Point) => Input::sampled(sampler.radius(0)),
        (Some(sampler), Access::Window { radius }) => Input::sampled(sampler.radius(radius)),
        (Some(_), Access::Broadcast) => return Err("a broadcast input has no sampler".into()),
    })
}

/// Something that a line may say once.
struct Setting<T> {
    name: &'static str,
    value: Option<T>,
}

impl<T> Setting<T> {
    fn named(name: &'static str) -> Self {
        Self { name, value: None }
    }

    fn set(&mut self, value: T) -> Outcome<()> {
        match self.value.replace(value) {
            Some(_) => Err(format!("the {} is given twice", self.name)),
            None => Ok(()),
        }
    }
}

/// The one item that an argument is.
fn lone_item<'t, 'a>(argument: &'t [Token<'a>]) -> Option<Item<'t, 'a>> {
    let [only] = items(argument).ok()?.try_into().ok()?;
    Some(only)
}

fn border(argument: &[Token<'_>], known: &Known<'_>) -> Outcome<Border> {
    let wrong = || format!("a border is {MODES}");
    let mode = lone_item(argument).ok_or_else(wrong)?;
    Ok(match (mode.word, &mode.arguments[..]) {
        ("clamp", []) => Border::Clamp,
        ("reflect", []) => Border::Reflect,
        ("mirror", []) => Border::Mirror,
        ("wrap", []) => Border::Wrap,
        ("constant", []) => Border::Constant(0.0),
        ("constant", [value]) => Border::Constant(known.number(value)? as f32),
        _ => return Err(wrong()),
    })
}

fn sampler(filter: &[Token<'_>], options: &[&[Token<'_>]], known: &Known<'_>) -> Outcome<Sampler> {
    let wrong = || {
        "a sampler's options are normalized, srgb, hardware, mip_filter(FILTER), lod_bias(BIAS) and \
         lod_clamp(LOW, HIGH)"
    };
    let float = |tokens| known.number(tokens).map(|number| number as f32);
    let mut sampler = Sampler::new(filter_of(filter)?);
    for option in options {
        let option = lone_item(option).ok_or_else(wrong)?;
        sampler = match (option.word, &option.arguments[..]) {
            ("normalized", []) => sampler.normalized(true),
            ("srgb", []) => sampler.srgb(true),
            ("hardware", []) => sampler.hardware(true),
            ("mip_filter", &[filter]) => sampler.mip_filter(filter_of(filter)?),
            ("lod_bias", &[bias]) => sampler.lod_bias(float(bias)?),
            ("lod_clamp", &[least, most]) => sampler.lod_clamp(float(least)?, float(most)?),
            _ => return Err(wrong().into()),
        };
    }
    Ok(sampler)
}

fn filter_of(argument: &[Token<'_>]) -> Outcome<Filter> {
    match argument {
        [only] if only.text == "nearest" => Ok(Filter::Nearest),
        [only] if only.text == "linear" => Ok(Filter::Linear),
        _ => Err("a filter is nearest or linear".into()),
    }
}
