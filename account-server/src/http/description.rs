//! What the OpenAPI description says beyond each route's own attributes.

use serde_json::{Value, json};
use utoipa::openapi::OpenApi;
use wuzi_protocol::api::{BadUsername, MAX_PASSWORD_CHARS, MIN_PASSWORD_CHARS};
use wuzi_rules::{Opening, Rule, Size};

const HASH: &str = "^[0-9a-fA-F]{64}$";

pub(super) fn complete(description: OpenApi) -> Value {
    let mut description = json!(description);
    description["components"]["securitySchemes"] =
        json!({ "token": { "type": "http", "scheme": "bearer" } });

    let schemas = &mut description["components"]["schemas"];
    schemas["Terms"] = terms();
    for holder in ["TicketRequest", "Seek", "OpenGame"] {
        schemas[holder]["properties"]["terms"]["$ref"] = json!("#/components/schemas/Terms");
    }
    for holder in ["TicketRequest", "RelayRequest"] {
        schemas[holder]["properties"]["key"]["pattern"] = json!(HASH);
    }
    schemas["Registration"]["description"] = json!(format!(
        "{BadUsername} A password has {MIN_PASSWORD_CHARS} to {MAX_PASSWORD_CHARS} characters."
    ));

    let paths =
        description["paths"].as_object_mut().into_iter().flat_map(|paths| paths.values_mut());
    paths
        .filter_map(Value::as_object_mut)
        .flat_map(|path| path.values_mut())
        .for_each(complete_route);
    description
}

fn complete_route(route: &mut Value) {
    // Any route may refuse what is malformed, too large or too frequent, or be without its database.
    let of_body = route.get("requestBody").map(|_| ["413", "415", "422"]);
    for status in ["400", "429", "503"].into_iter().chain(of_body.into_iter().flatten()) {
        let failure =
            json!({ "application/json": { "schema": { "$ref": "#/components/schemas/Failure" } } });
        route["responses"][status] = json!({ "description": "", "content": failure });
    }
    for parameter in route.get_mut("parameters").and_then(Value::as_array_mut).into_iter().flatten()
    {
        match parameter["name"].as_str() {
            Some("game") => parameter["schema"]["pattern"] = json!(HASH),
            Some("revision") => parameter["schema"]["format"] = json!("uint64"),
            _ => {}
        }
    }
}

/// Its types are the rules' own, which know nothing of OpenAPI.
fn terms() -> Value {
    let record = |properties: Value| {
        let names: Vec<_> =
            properties.as_object().into_iter().flatten().map(|(name, _)| name).collect();
        json!({ "type": "object", "required": names, "properties": properties })
    };
    let only = |name: &str, fields| {
        let mut variant = record(json!({ name: record(fields) }));
        variant["additionalProperties"] = json!(false);
        variant
    };
    let number =
        |least: u32, most: u32| json!({ "type": "integer", "minimum": least, "maximum": most });
    let (flag, day) = (json!({ "type": "boolean" }), 24 * 60 * 60);
    record(json!({
        "setup": record(json!({
            "rule": { "enum": Rule::ALL },
            "size": number(Size::MIN.get().into(), Size::MAX.get().into()),
            "opening": { "enum": Opening::ALL },
            "passing": flag,
        })),
        "clock": { "oneOf": [
            { "const": "none" },
            only("fischer", json!({ "base_seconds": number(1, day), "increment_seconds": number(0, day) })),
            only("per_move", json!({ "seconds": number(1, day) })),
        ] },
        "grace_seconds": number(10, 3600),
        "takebacks": flag,
        "private": flag,
    }))
}
