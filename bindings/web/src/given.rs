//! Reads the values that a caller gave, and refuses those of the wrong kind by name.

use js_sys::{Array, ArrayBuffer, Number, Object, Reflect};
use wasm_bindgen::prelude::*;

use crate::error::{Failure, Result};

/// The most numbers in a list, such as the weights of a correlation.
const MAX_LIST: usize = 1 << 24;

#[wasm_bindgen]
extern "C" {
    /// A value as JavaScript writes it, such as `Infinity` where Rust has `inf`.
    #[wasm_bindgen(js_name = String)]
    fn spelling_of(value: &JsValue) -> String;
}

/// A value, and what a message calls it.
pub struct Given {
    name: String,
    value: JsValue,
}

impl Given {
    pub fn new(name: &str, value: &JsValue) -> Self {
        Self {
            name: name.to_owned(),
            value: value.clone(),
        }
    }

    /// An object of settings, which may be left out. A key that is not known is a mistake.
    pub fn options(value: &JsValue, known: &[&str]) -> Result<Self> {
        let options = Self::new("the options", value);
        options.ensure_keys(known)?;
        Ok(options)
    }

    /// Refuses an object that has any other property.
    pub fn ensure_keys(&self, known: &[&str]) -> Result<()> {
        for (key, _) in self.entries()? {
            if known.contains(&key.as_str()) {
                continue;
            }
            let cure = match known {
                [] => "this call has none".to_owned(),
                _ => format!("choose from {}", known.join(", ")),
            };
            let message = format!("{} cannot have {key:?}; {cure}", self.name);
            return Err(Failure::argument(message));
        }
        Ok(())
    }

    /// The error for a value that is not as `expected`.
    pub fn refusal(&self, expected: &str) -> Failure {
        let found = self.description();
        Failure::argument(format!("{} must be {expected}, not {found}", self.name))
    }

    /// The value itself if it is simple, and otherwise its class or type.
    fn description(&self) -> String {
        if let Some(text) = self.value.as_string() {
            return format!("{text:?}");
        }
        if self.value.is_object() {
            let class = self.required("constructor").value;
            let name = Reflect::get(&class, &"name".into()).unwrap_or_default();
            return format!("this {}", name.as_string().as_deref().unwrap_or("object"));
        }
        if self.value.is_null() || self.value.as_f64().is_some() {
            return spelling_of(&self.value);
        }
        self.value.js_typeof().as_string().unwrap_or_default()
    }

    /// One of an object's properties, which is `undefined` if the object itself is.
    pub fn required(&self, key: &str) -> Self {
        let value = match self.value.is_object() {
            true => Reflect::get(&self.value, &key.into()).unwrap_or_default(),
            false => JsValue::UNDEFINED,
        };
        Self::new(key, &value)
    }

    /// A property as `read` reads it, unless it is left out.
    pub fn optional<T>(&self, key: &str, read: impl Fn(&Self) -> Result<T>) -> Result<Option<T>> {
        let property = self.required(key);
        match property.value.is_undefined() {
            true => Ok(None),
            false => read(&property).map(Some),
        }
    }

    /// An object's own properties, in order. One that is `undefined` counts as left out.
    pub fn entries(&self) -> Result<Vec<(String, Self)>> {
        if self.value.is_undefined() {
            return Ok(Vec::new());
        }
        if !self.is_object() || self.is_list() {
            return Err(self.refusal("an object"));
        }
        let keys = Object::keys::<JsValue>(self.value.unchecked_ref());
        let mut entries = Vec::new();
        for key in keys.iter().filter_map(|key| key.as_string()) {
            let property = self.required(&key);
            if !property.value.is_undefined() {
                entries.push((key, property));
            }
        }
        Ok(entries)
    }

    pub fn is_text(&self) -> bool {
        self.value.is_string()
    }

    pub fn is_object(&self) -> bool {
        self.value.is_object()
    }

    pub fn is_list(&self) -> bool {
        Array::is_array(&self.value) || ArrayBuffer::is_view(&self.value)
    }

    /// The items of an array or of a typed array, each as `read` reads it.
    pub fn list<T>(&self, read: impl Fn(&Self) -> Result<T>) -> Result<Vec<T>> {
        if !self.is_list() {
            return Err(self.refusal("an array"));
        }
        let len = self.required("length").count()?;
        if len > MAX_LIST {
            return Err(self.refusal(&format!("an array of at most {MAX_LIST} items")));
        }
        let mut item = Self::new(&format!("each item of {}", self.name), &JsValue::UNDEFINED);
        let mut items = Vec::with_capacity(len);
        for index in 0..len as u32 {
            item.value = Reflect::get_u32(&self.value, index).unwrap_or_default();
            items.push(read(&item)?);
        }
        Ok(items)
    }

    /// An array of two items.
    pub fn pair<T>(&self, read: impl Fn(&Self) -> Result<T>) -> Result<[T; 2]> {
        let items = self.list(read)?;
        items
            .try_into()
            .map_err(|_| self.refusal("an array of two items"))
    }

    pub fn number(&self) -> Result<f64> {
        self.value.as_f64().ok_or_else(|| self.refusal("a number"))
    }

    /// An infinity that the caller gave is kept, but one that rounding makes is a mistake.
    pub fn float(&self) -> Result<f32> {
        let number = self.number()?;
        if number.is_finite() && !(number as f32).is_finite() {
            return Err(self.refusal("small enough for a 32-bit float"));
        }
        Ok(number as f32)
    }

    /// A number, a boolean, or an array of either.
    pub fn numbers(&self) -> Result<Vec<f64>> {
        let one = |item: &Self| match item.value.as_bool() {
            Some(is_true) => Ok(f64::from(is_true)),
            None => item.number(),
        };
        match self.is_list() {
            true => self.list(one),
            false => Ok(vec![one(self)?]),
        }
    }

    /// A whole number that JavaScript holds exactly.
    pub fn large_count(&self) -> Result<u64> {
        const EXACT: std::ops::RangeInclusive<f64> = 0.0..=Number::MAX_SAFE_INTEGER;
        match self.value.as_f64() {
            Some(number) if EXACT.contains(&number) && number.fract() == 0.0 => Ok(number as u64),
            _ => Err(self.refusal("a whole number from 0 up")),
        }
    }

    /// A whole number that WebAssembly's 32 bits hold.
    pub fn count(&self) -> Result<usize> {
        usize::try_from(self.large_count()?).map_err(|_| self.refusal("less than 2^32"))
    }

    pub fn flag(&self) -> Result<bool> {
        self.value
            .as_bool()
            .ok_or_else(|| self.refusal("true or false"))
    }

    /// Whether the property `key` is true. One that is left out is false.
    pub fn is_on(&self, key: &str) -> Result<bool> {
        Ok(self.optional(key, Self::flag)?.unwrap_or(false))
    }

    pub fn text(&self) -> Result<String> {
        self.value
            .as_string()
            .ok_or_else(|| self.refusal("a string"))
    }

    /// The choice that a string names.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let name = self.value.as_string().unwrap_or_default();
        let found = choices.iter().find(|(known, _)| *known == name);
        found.map(|&(_, choice)| choice).ok_or_else(|| {
            let known: Vec<_> = choices.iter().map(|(known, _)| *known).collect();
            self.refusal(&format!("one of {}", known.join(", ")))
        })
    }
}
