//! Writes anything that serde can serialize onto a tape, shaped as JSON would be but keeping NaN and infinities.

use super::Builder;
use crate::report::Value;
use serde::Serialize;
use serde::ser::{self, Impossible};
use std::fmt;

/// `Serialize` as a trait object.
pub trait Emit {
    fn emit(&self, out: &mut Builder);

    fn to_value(&self) -> Value {
        let mut out = Builder::for_output();
        self.emit(&mut out);
        out.finish().root().to_value().unwrap_or_default()
    }
}

impl<T: Serialize + ?Sized> Emit for T {
    fn emit(&self, out: &mut Builder) {
        if self.serialize(&mut *out).is_err() {
            out.foreign("a value with no JSON form");
        }
    }
}

impl Builder {
    pub fn value(&mut self, value: &Value) {
        value.emit(self);
    }
}

#[derive(Debug)]
pub struct NotJson;

impl fmt::Display for NotJson {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the value has no JSON form")
    }
}

impl std::error::Error for NotJson {}

impl ser::Error for NotJson {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

type Done = Result<(), NotJson>;

macro_rules! scalars {
    ($($method:ident($($argument:tt: $type:ty),*) => |$out:ident| $write:expr;)*) => {$(
        fn $method(self, $($argument: $type),*) -> Done {
            let $out = self;
            $write;
            Ok(())
        }
    )*};
}

impl ser::Serializer for &mut Builder {
    type Ok = ();
    type Error = NotJson;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeTupleStruct = Impossible<(), NotJson>;
    type SerializeTupleVariant = Impossible<(), NotJson>;
    type SerializeStructVariant = Impossible<(), NotJson>;

    scalars! {
        serialize_bool(value: bool) => |out| out.bool(value);
        serialize_i8(value: i8) => |out| out.number(value.into());
        serialize_i16(value: i16) => |out| out.number(value.into());
        serialize_i32(value: i32) => |out| out.number(value.into());
        serialize_i64(value: i64) => |out| out.number(value as f64);
        serialize_u8(value: u8) => |out| out.number(value.into());
        serialize_u16(value: u16) => |out| out.number(value.into());
        serialize_u32(value: u32) => |out| out.number(value.into());
        serialize_u64(value: u64) => |out| out.number(value as f64);
        serialize_f32(value: f32) => |out| out.number(crate::report::wording::shortest(value));
        serialize_f64(value: f64) => |out| out.number(value);
        serialize_char(value: char) => |out| out.string(value.encode_utf8(&mut [0; 4]));
        serialize_str(value: &str) => |out| out.string(value);
        serialize_bytes(_: &[u8]) => |out| out.foreign("bytes");
        serialize_none() => |out| out.null();
        serialize_unit() => |out| out.null();
        serialize_unit_struct(_: &'static str) => |out| out.null();
        serialize_unit_variant(_: &'static str, _: u32, variant: &'static str) => |out| out.string(variant);
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Done {
        self.begin_map();
        value.emit(self.key(variant));
        ser::SerializeMap::end(self)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, NotJson> {
        self.begin_list();
        Ok(self)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, NotJson> {
        self.serialize_seq(None)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, NotJson> {
        self.begin_map();
        Ok(self)
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Self, NotJson> {
        self.serialize_map(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Self::SerializeTupleStruct, NotJson> {
        Err(NotJson)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        _: &str,
        _: usize,
    ) -> Result<Self::SerializeTupleVariant, NotJson> {
        Err(NotJson)
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        _: &str,
        _: usize,
    ) -> Result<Self::SerializeStructVariant, NotJson> {
        Err(NotJson)
    }
}

macro_rules! containers {
    ($($trait:ident { $(fn $method:ident($($argument:ident: $type:ty),*) => |$out:ident| $write:expr;)* })*) => {$(
        impl ser::$trait for &mut Builder {
            type Ok = ();
            type Error = NotJson;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($argument: $type),*) -> Done {
                let $out = &mut **self;
                // Stopping at a limit also bounds the recursion into a deeply nested value.
                if !$out.is_full() {
                    $write;
                }
                Ok(())
            })*

            fn end(self) -> Done {
                Builder::end(self);
                Ok(())
            }
        }
    )*};
}

containers! {
    SerializeSeq { fn serialize_element(value: &T) => |out| value.emit(out); }
    SerializeTuple { fn serialize_element(value: &T) => |out| value.emit(out); }
    SerializeStruct {
        fn serialize_field(key: &'static str, value: &T) => |out| {
            let id = out.constant(key);
            out.key_by_id(id);
            value.emit(out)
        };
    }
    SerializeMap {
        fn serialize_key(key: &T) => |out| {
            key.emit(out);
            out.last_as_key()
        };
        fn serialize_value(value: &T) => |out| value.emit(out);
    }
}
