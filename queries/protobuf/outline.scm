; package: ^package\s+([\w.]+)

(message (message_name) @name) @definition.message
(extend (full_ident) @name) @definition.extension
(enum (enum_name) @name) @definition.enum
(service (service_name) @name) @definition.service
(rpc (rpc_name) @name) @definition.method
(oneof (identifier) @name) @definition.oneof
(field (identifier) @name . "=") @definition.field
(map_field (identifier) @name . "=") @definition.field
(oneof_field (identifier) @name . "=") @definition.field
(enum_field . (identifier) @name) @definition.constant
