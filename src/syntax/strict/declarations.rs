//! Takes note of the structs, variables and functions that a kernel declares.
//!
//! Each method is given the place where a declaration starts, and returns the next place to check.

use super::Checker;
use super::scopes::Symbol;
use crate::error::Result;
use crate::syntax::writes;

impl Checker<'_> {
    /// The fields are passed over, since they hide no variable.
    pub(super) fn declare_struct(&mut self, keyword: usize) -> usize {
        let code = self.code;
        let mut fields = keyword + 1;
        // A struct need not have a name.
        if code.text(fields) != "{" {
            self.structs.insert(code.text(fields));
            fields += 1;
        }
        // In broken code that may be a closing bracket, whose partner lies behind us.
        code.partner(fields).max(keyword) + 1
    }

    /// Takes in the variables, or the function, whose type is at `start`.
    pub(super) fn declare(&mut self, start: usize) -> Result<usize> {
        let name = start + 1;
        if self.code.is_called(name) {
            return self.declare_function(start);
        }
        self.declare_variables(start);
        // Their lengths and first values are still to be checked.
        Ok(name + 1)
    }

    /// Takes in `a` and `b` from `float a = f(x, y), b[2];`.
    fn declare_variables(&mut self, start: usize) {
        let code = self.code;
        let symbol = match code.before(start) {
            "const" => Symbol::Constant,
            _ => Symbol::Varies,
        };
        let first = start + 1;
        for at in code.level(first) {
            if code.text(at) == ";" || self.starts_declaration(at) {
                break;
            }
            if at == first || code.before(at) == "," {
                self.scopes.define(at, symbol);
            }
        }
    }

    fn declare_function(&mut self, start: usize) -> Result<usize> {
        let code = self.code;
        let name = start + 1;
        let open = name + 1;
        let close = code.partner(open);
        self.scopes.define(name, Symbol::Varies);

        // The parameters last to the end of the function's braces, if it has any.
        let end = match code.text(close + 1) {
            "{" => code.partner(close + 1),
            _ => close,
        };
        self.scopes.open(start, end)?;
        let mut is_written = Vec::new();
        for parameter in code.items(open) {
            is_written.push(self.declare_parameter(parameter.start));
        }
        self.writes.add(code.text(name), is_written);
        Ok(close + 1)
    }

    /// Takes in a parameter such as `inout float a[2]`, and returns whether it may be written.
    fn declare_parameter(&mut self, start: usize) -> bool {
        let code = self.code;
        let end = code.find(start, &[",", "["]);
        let has_name = !self.is_type(code.before(end));
        if has_name {
            // Even a `const` parameter is no constant expression.
            self.scopes.define(end - 1, Symbol::Varies);
        }
        writes::has_output(code, start..end)
    }
}
