openapi: 3.1.0
info: {title: Shop, version: "1"}
servers: [{url: /api}]
paths:
  /orders/{id}:
    get:
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
      responses:
        "200": {description: The order}
