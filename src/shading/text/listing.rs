//! A shader's lines, each of which knows where it came from.
//!
//! We add lines to a user's text, so a driver's log counts them differently from the user's editor.
//! `#line` could mend that, but its meaning differs by one between dialects.

use std::rc::Rc;

use crate::caps::Glsl;
use crate::error::{Result, ensure};
use crate::shader;
use crate::syntax::comments;
use crate::syntax::lines::Lines;
use crate::syntax::preprocess::{self, Includer};
use crate::syntax::token::{self, is_in_word, mistake};

#[derive(Clone, Debug)]
struct Line {
    /// It has no comment.
    text: String,
    /// Its file, and its number there. None, if we wrote it.
    origin: Option<(Rc<str>, usize)>,
}

impl Line {
    /// The tokens after its `#`, if it is a directive.
    fn directive(&self) -> Option<Vec<&str>> {
        let rest = self.text.trim_start().strip_prefix('#')?;
        Some(token::tokens(rest).iter().map(|token| token.text).collect())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Listing {
    name: String,
    lines: Vec<Line>,
}

impl Listing {
    /// A text that we write for the shader called `name`.
    pub fn generated(name: &str, text: &str) -> Self {
        let mut listing = Self {
            name: name.to_owned(),
            lines: Vec::new(),
        };
        listing.append(text);
        listing
    }

    /// A user's text, with the files that it includes.
    pub fn read(name: &str, text: &str, includer: &mut Includer<'_>) -> Result<Self> {
        let mut listing = Self::generated(name, "");
        listing.paste(name, &comments::remove(name, text)?, includer)?;
        Ok(listing)
    }

    /// Only the driver knows which branches of an `#if` are taken, so every `#include` is followed.
    fn paste(&mut self, file: &str, text: &str, includer: &mut Includer<'_>) -> Result<()> {
        // A driver would stop reading there.
        ensure!(!text.contains('\0'), Compile, "{file} is not text");
        let file: Rc<str> = file.into();
        for (number, text) in (1..).zip(text.lines()) {
            let line = Line {
                text: text.to_owned(),
                origin: Some((Rc::clone(&file), number)),
            };
            match line.directive().as_deref() {
                Some(["pragma", "once"]) => includer.skip_innermost_from_now_on(),
                Some(["include", ..]) => {
                    let (_, argument) = text.split_once("include").unwrap_or_default();
                    let Some(written) = preprocess::unquoted(argument.trim()) else {
                        let why = "#include needs a file's name in double quotes";
                        return Err(mistake(&file, number, why));
                    };
                    if let Some(inner) = includer.open(written, &format!("{file}:{number}"))? {
                        self.paste(&inner.name, inner.text, includer)?;
                        includer.close();
                    }
                }
                _ => self.lines.push(line),
            }
        }
        Ok(())
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        for line in &self.lines {
            text += &line.text;
            text.push('\n');
        }
        text
    }

    /// The index of the `#version` line. Nothing but blank lines may come before it.
    fn version_line(&self) -> Option<usize> {
        let is_blank = |line: &Line| line.text.trim().is_empty();
        let first = self.lines.iter().position(|line| !is_blank(line))?;
        let words = self.lines[first].directive()?;
        (words.first() == Some(&"version")).then_some(first)
    }

    /// The dialect that the text states, if it states one.
    pub fn version(&self) -> Result<Option<Glsl>> {
        let Some(at) = self.version_line() else {
            return Ok(None);
        };
        let words = self.lines[at].directive().unwrap_or_default();
        match Glsl::parse(&words[1..]) {
            Some(glsl) => Ok(Some(glsl)),
            None => {
                let why =
                    "this is no version of GLSL; those are written as 120, 330 core or 300 es";
                Err(self.origins().mistake(at + 1, why))
            }
        }
    }

    /// Where a directive can be put first.
    pub fn after_version(&self) -> usize {
        self.version_line().map_or(0, |at| at + 1)
    }

    /// Where a declaration can be put first: after every `#extension`, and within no `#if`.
    pub fn after_extensions(&self) -> usize {
        let mut place = self.after_version();
        let mut depth = 0_usize;
        let mut has_passed_one = false;
        for (at, line) in self.lines.iter().enumerate() {
            match line.directive().as_deref() {
                Some(["if" | "ifdef" | "ifndef", ..]) => depth += 1,
                Some(["endif", ..]) => depth = depth.saturating_sub(1),
                Some(["extension", ..]) => has_passed_one = true,
                _ => {}
            }
            if has_passed_one && depth == 0 {
                place = at + 1;
                has_passed_one = false;
            }
        }
        place
    }

    /// Puts lines of ours before the line of index `at`.
    pub fn insert(&mut self, at: usize, text: &str) {
        let ours = text.lines().map(|text| Line {
            text: text.to_owned(),
            origin: None,
        });
        self.lines.splice(at..at, ours);
    }

    pub fn append(&mut self, text: &str) {
        self.insert(self.lines.len(), text);
    }

    /// Has the driver refuse the line of index `at`, unless an `#if` leaves that out.
    pub fn object_to(&mut self, at: usize, why: &str) {
        let objection = Line {
            text: format!("#error {why}"),
            origin: self.lines[at].origin.clone(),
        };
        self.lines.insert(at + 1, objection);
    }

    /// Empties each directive whose words are `unwanted`.
    pub fn drop_directives(&mut self, unwanted: impl Fn(&[&str]) -> bool) {
        for line in &mut self.lines {
            if line.directive().is_some_and(|words| unwanted(&words)) {
                line.text.clear();
            }
        }
    }

    /// Replaces each word for which `replacement` has a text.
    pub fn respell<'a>(&mut self, replacement: impl Fn(&str) -> Option<&'a str>) {
        for line in &mut self.lines {
            let mut text = String::new();
            // Each piece is a word, which may be empty, and the one character that ends it.
            for piece in line.text.split_inclusive(|c| !is_in_word(c)) {
                let word = piece.trim_end_matches(|c| !is_in_word(c));
                text += replacement(word).unwrap_or(word);
                text += &piece[word.len()..];
            }
            line.text = text;
        }
    }

    /// A driver's log about this text, with its places as the user's `file:line`.
    pub fn translate_log(&self, log: &str) -> String {
        // An error at the very end is reported on the line after the last.
        let all = 1..self.lines.len() + 2;
        shader::log::translate(log, &self.origins(), &all)
    }

    fn origins(&self) -> Lines {
        let ours = format!("{} (in the code generated for it)", self.name);
        let mut origins = Lines::new(&self.name);
        for (number, line) in (1..).zip(&self.lines) {
            match &line.origin {
                Some((file, number_there)) => origins.go_on_in(file, *number_there, number),
                None => origins.go_on_in(&ours, number, number),
            }
        }
        origins
    }
}
