//! The functions and constants of the standard library, and of a few packages that every script uses.

use super::super::contexts::Suppressing;
use super::super::listing::Listing;
use super::Answer;
use super::builtins::with_binding;
use super::process::Environment;
use crate::syntax::python::interpreter::{Call, Evaluated, Interpreter};
use crate::syntax::python::objects::{Binding, Content, Object};
use crate::syntax::python::source::{Place, Refusal};
use crate::tape::limits::{Limit, MAX_ITEMS};

/// What `functools.partial` gives, and a decorator that has been given its options.
struct Partial(Call);

/// A decorator that leaves a function as it is.
struct Transparent;

impl Object {
    pub(in crate::syntax::python::interpreter) fn partial(call: Call) -> Self {
        let place = call.place;
        Self::model(Partial(call), place)
    }

    /// The function and the first arguments of a `functools.partial`.
    pub fn as_partial(&self) -> Option<Call> {
        Some(self.modelled::<Partial>()?.0.clone())
    }
}

impl Interpreter<'_> {
    pub(in crate::syntax::python::interpreter) fn standard_value(
        &mut self,
        name: &str,
        place: Place,
    ) -> Option<Object> {
        Some(match name {
            "os.environ" => Object::model(Environment, place),
            "sys.argv" => self.argv(place),
            "typing.TYPE_CHECKING" => Object::bool(false, place),
            "math.inf" => Object::literal(Content::Float(f64::INFINITY), place),
            "math.pi" => Object::literal(Content::Float(std::f64::consts::PI), place),
            _ => return None,
        })
    }

    pub(super) fn module_function(&mut self, name: &str, call: &Call) -> Answer {
        let place = call.place;
        let is_definition = |object: &Object| object.definition().is_some();
        Ok(Some(match (name, call.positional.as_slice()) {
            ("os.getenv", _) => self.variable_or_default(call),
            ("sys.exit" | "os._exit", _) => return Err(super::process::exit(call.positional.first(), place)),
            ("time.sleep" | "asyncio.sleep" | "pprint.pprint", _) => Object::none(place),
            ("math.ceil" | "math.floor" | "math.sqrt" | "math.log2", [only]) => {
                let apply = |number: f64| match name {
                    "math.ceil" => Content::number(number.ceil()),
                    "math.floor" => Content::number(number.floor()),
                    "math.sqrt" => Content::Float(number.sqrt()),
                    _ => Content::Float(number.log2()),
                };
                self.computed(only.as_number().map(apply), call)
            }
            ("copy.copy" | "copy.deepcopy", [original]) => self.copy(original, name == "copy.deepcopy", place)?,
            ("typing.cast", [_, value]) | ("tqdm.tqdm" | "tqdm.auto.tqdm" | "tqdm.notebook.tqdm", [value, ..]) => {
                value.clone()
            }
            ("asyncio.create_task" | "asyncio.ensure_future", [value, ..]) => value.clone(),
            ("asyncio.run" | "asyncio.wait_for", [value, ..]) => self.awaited(value, place)?,
            ("asyncio.gather", values) => {
                let values = values.iter().cloned().chain(call.spread.iter().flat_map(Object::items).flatten());
                let items = values.map(|value| self.awaited(&value, place)).collect::<Evaluated<_>>()?;
                self.list_of(
                    Listing { items, open: call.spread.as_ref().and_then(Object::unknown), ..Listing::default() },
                    place,
                )
            }
            ("tqdm.trange" | "tqdm.auto.trange", _) => self.range(call),
            ("itertools.chain", sources) if call.spread.is_none() => {
                let mut all = Listing::default();
                for source in sources {
                    all.append(self.listing(source, place)?);
                }
                self.iterator_of(all, place)
            }
            ("itertools.product", sources) if call.keywords.is_empty() && call.spread.is_none() => {
                self.product(sources, place)?
            }
            ("collections.OrderedDict", _) => self.dict_call(call)?,
            ("collections.defaultdict", [factory]) => {
                let dict = self.dict(Vec::new(), place);
                if let Some(table) = dict.as_dict() {
                    table.notes.borrow_mut().default_factory = Some(factory.clone());
                }
                dict
            }
            ("collections.deque", _) if call.keywords.is_empty() => return self.iteration_builtin("list", call),
            ("types.SimpleNamespace" | "argparse.Namespace", []) if call.spread.is_none() => {
                self.namespace(call.keywords.clone(), place)
            }
            ("functools.partial", [function, first @ ..]) => {
                Object::partial(Call { callee: function.clone(), positional: first.to_vec(), ..call.clone() })
            }
            ("contextlib.contextmanager" | "contextlib.asynccontextmanager", [function]) => {
                with_binding(function, Binding::ContextManager)
            }
            ("functools.cached_property", [function]) => self.with_cache(&with_binding(function, Binding::Property)),
            ("functools.wraps", _) => Object::model(Transparent, place),
            ("abc.abstractmethod" | "typing.final" | "typing.overload" | "typing.override", [definition]) => {
                definition.clone()
            }
            ("contextlib.suppress", classes) => Object::model(Suppressing(self.tuple(classes.to_vec(), place)), place),
            ("dotenv.load_dotenv", _) => self.load_unknown_variables(call),
            ("functools.cache" | "functools.lru_cache", [function]) if is_definition(function) => {
                self.with_cache(function)
            }
            ("functools.lru_cache", _) => Object::partial(Call::new(call.callee.clone(), Vec::new(), place)),
            _ => return self.endless_call(name, call),
        }))
    }

    fn with_cache(&mut self, function: &Object) -> Object {
        if let Content::Function(own) = function.content() {
            own.cache.get_or_init(|| self.heap.table());
        }
        function.clone()
    }

    pub(super) fn call_standard_object(&mut self, call: &Call) -> Answer {
        if call.callee.modelled::<Transparent>().is_some() {
            return Ok(call.positional.first().cloned());
        }
        let Some(mut whole) = call.callee.as_partial() else { return Ok(None) };
        whole.positional.extend_from_slice(&call.positional);
        whole.keywords.retain(|(name, _)| call.keyword(name).is_none());
        whole.keywords.extend_from_slice(&call.keywords);
        self.spend(whole.positional.len() + whole.keywords.len())?;
        self.invoke(Call { spread: whole.spread.or(call.spread.clone()), place: call.place, ..whole }).map(Some)
    }

    fn product(&mut self, sources: &[Object], place: Place) -> Evaluated {
        let (mut rows, mut all) = (vec![Vec::new()], Listing::default());
        for source in sources {
            let listing = self.listing(source, place)?;
            let size = rows.len().saturating_mul(listing.items.len()).saturating_mul(sources.len());
            if size > MAX_ITEMS {
                return Ok(self.refused(Refusal::Past(Limit::Items), place));
            }
            self.spend(size)?;
            rows = rows
                .iter()
                .flat_map(|row| listing.items.iter().map(|item| [row.as_slice(), std::slice::from_ref(item)].concat()))
                .collect();
            all.append(listing.with(Vec::new()));
        }
        all.items = rows.into_iter().map(|row| self.tuple(row, place)).collect();
        Ok(self.iterator_of(all, place))
    }
}
