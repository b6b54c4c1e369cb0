//! Runs the command on Node's files and streams.

use crate::command::{self, FileType, Host, Stream};
use js_sys::{Array, Date, Error, Function, Reflect, Uint8Array};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use wasm_bindgen::prelude::*;

/// Takes the modules `node:fs`, `node:tty` and `node:process`, and gives the exit status.
#[wasm_bindgen]
pub fn run_command(fs: JsValue, tty: JsValue, process: JsValue, arguments: Vec<String>) -> u8 {
    // The command runs once in a process.
    let host = Box::leak(Box::new(NodeHost { fs, tty, process }));
    command::run(host, arguments.into_iter().map(Into::into)) as u8
}

struct NodeHost {
    fs: JsValue,
    tty: JsValue,
    process: JsValue,
}

fn property(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

fn call(object: &JsValue, method: &str, arguments: &[JsValue]) -> io::Result<JsValue> {
    let result = property(object, method).unchecked_into::<Function>().apply(object, &Array::from_iter(arguments));
    result.map_err(|error| io::Error::other(String::from(error.unchecked_into::<Error>().message())))
}

fn to_js(path: &Path) -> JsValue {
    path.to_string_lossy().as_ref().into()
}

impl NodeHost {
    /// In wasm a path is split only at slashes, which Windows takes too.
    fn path_from(&self, path: &JsValue) -> PathBuf {
        let path = path.as_string().unwrap_or_default();
        if property(&self.process, "platform") == "win32" { path.replace('\\', "/") } else { path }.into()
    }

    fn open_as(&self, path: &Path, flags: &str) -> io::Result<OpenFile<'_>> {
        // The mode is that of a new file, until it is given another.
        let descriptor = call(&self.fs, "openSync", &[to_js(path), flags.into(), 0o600.into()])?;
        Ok(OpenFile { fs: &self.fs, descriptor })
    }
}

impl Host for NodeHost {
    fn standard_input(&self) -> Box<dyn Read + '_> {
        Box::new(OpenFile { fs: &self.fs, descriptor: 0.into() })
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(self.open_as(path, "r")?))
    }

    fn file_type(&self, path: &Path) -> io::Result<FileType> {
        let stats = call(&self.fs, "lstatSync", &[to_js(path)])?;
        let tests = [("isFile", FileType::File), ("isDirectory", FileType::Folder), ("isSymbolicLink", FileType::Link)];
        let found = tests.into_iter().find(|(test, _)| call(&stats, test, &[]).is_ok_and(|it| it.is_truthy()));
        Ok(found.map_or(FileType::Other, |(_, file_type)| file_type))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(self.path_from(&call(&property(&self.fs, "realpathSync"), "native", &[to_js(path)])?))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let names = Array::from(&call(&self.fs, "readdirSync", &[to_js(folder)])?);
        Ok(names.iter().map(|name| self.path_from(&name)).collect())
    }

    fn create_like(&self, path: &Path, original: &Path, bytes: &[u8]) -> io::Result<()> {
        let stats = self.open_as(original, "r+")?.call("fstatSync", &[])?;
        let file = self.open_as(path, "wx")?;
        // Only root may give a file away.
        _ = file.call("fchownSync", &[property(&stats, "uid"), property(&stats, "gid")]);
        file.call("fchmodSync", &[property(&stats, "mode")])?;
        file.call("writeFileSync", &[Uint8Array::from(bytes).into()])?;
        file.call("fsyncSync", &[]).map(drop)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        call(&self.fs, "renameSync", &[to_js(from), to_js(to)]).map(drop)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        call(&self.fs, "unlinkSync", &[to_js(path)]).map(drop)
    }

    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        let stream = property(&self.process, if stream == Stream::Error { "stderr" } else { "stdout" });
        call(&stream, "write", &[Uint8Array::from(bytes).into()]).map(drop)
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        call(&self.tty, "isatty", &[(stream as u8).into()]).is_ok_and(|it| it.is_truthy())
    }

    fn variable(&self, name: &str) -> Option<String> {
        property(&property(&self.process, "env"), name).as_string()
    }

    fn process_id(&self) -> u32 {
        property(&self.process, "pid").as_f64().unwrap_or_default() as u32
    }

    fn now(&self) -> f64 {
        Date::now()
    }
}

struct OpenFile<'a> {
    fs: &'a JsValue,
    descriptor: JsValue,
}

impl OpenFile<'_> {
    fn call(&self, function: &str, arguments: &[JsValue]) -> io::Result<JsValue> {
        call(self.fs, function, &[std::slice::from_ref(&self.descriptor), arguments].concat())
    }
}

impl Read for OpenFile<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = Uint8Array::new_with_length(buffer.len() as u32);
        let count = self.call("readSync", &[bytes.clone().into()])?.as_f64().unwrap_or_default();
        bytes.copy_to(buffer);
        Ok(count as usize)
    }
}

impl Drop for OpenFile<'_> {
    fn drop(&mut self) {
        if self.descriptor != Stream::Input as u8 {
            _ = self.call("closeSync", &[]);
        }
    }
}
