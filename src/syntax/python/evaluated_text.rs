//! The strings that a program gives to `eval`.

use ruff_python_ast::Expr;

/// A longer string is not read, which also bounds how deep it nests.
const LONGEST: usize = 200;

/// The modules that an expression names, if it is a constant, or a `setattr` or `print` of constants and of what
/// modules have. Such an expression neither calls nor gives any of the program's own code.
pub fn modules_in_plain_expression(text: &str) -> Option<Vec<String>> {
    let text = Some(text.trim()).filter(|text| text.len() <= LONGEST)?;
    let parsed = ruff_python_parser::parse_expression(text).ok()?;
    let Expr::Call(call) = parsed.expr() else { return is_constant(parsed.expr()).then(Vec::new) };
    if !matches!(call.func.as_name_expr()?.id.as_str(), "setattr" | "print") || !call.arguments.keywords.is_empty() {
        return None;
    }
    call.arguments.args.iter().filter(|argument| !is_constant(argument)).map(module_of).collect()
}

fn is_constant(expression: &Expr) -> bool {
    match expression {
        Expr::List(list) => list.elts.iter().all(is_constant),
        Expr::Tuple(tuple) => tuple.elts.iter().all(is_constant),
        Expr::UnaryOp(operation) => is_constant(&operation.operand),
        Expr::BinOp(operation) => is_constant(&operation.left) && is_constant(&operation.right),
        _ => expression.is_literal_expr(),
    }
}

/// The first part of a dotted name.
fn module_of(expression: &Expr) -> Option<String> {
    match &*expression.as_attribute_expr()?.value {
        Expr::Name(name) => Some(name.id.to_string()),
        inner => module_of(inner),
    }
}
