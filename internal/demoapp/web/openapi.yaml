openapi: 3.1.0
info:
  title: Jot
  version: "1"
servers:
  - url: /api
paths:
  /health:
    get:
      responses:
        "200":
          description: The app is up.
          content:
            application/json:
              schema:
                type: object
                required: [status]
                properties:
                  status: {const: ok}
  /users:
    post:
      summary: Sign up
      requestBody: {$ref: "#/components/requestBodies/Credentials"}
      responses:
        "201": {$ref: "#/components/responses/NewSession"}
        "400": {$ref: "#/components/responses/Refusal"}
        "409": {$ref: "#/components/responses/Refusal"}
        "422": {$ref: "#/components/responses/Refusal"}
  /session:
    get:
      responses:
        "200":
          description: Who is signed in, if anyone is.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                properties:
                  name: {$ref: "#/components/schemas/Name"}
    post:
      summary: Sign in
      requestBody: {$ref: "#/components/requestBodies/Credentials"}
      responses:
        "200": {$ref: "#/components/responses/NewSession"}
        "400": {$ref: "#/components/responses/Refusal"}
        "401": {$ref: "#/components/responses/Refusal"}
    delete:
      summary: Sign out
      responses:
        "204": {description: Signed out.}
        "401": {$ref: "#/components/responses/Refusal"}
  /me:
    get:
      responses:
        "200":
          description: The user's profile.
          content:
            application/json:
              schema:
                type: object
                required: [name, failedSignIns]
                properties:
                  name: {$ref: "#/components/schemas/Name"}
                  failedSignIns: {type: integer, minimum: 0}
        "401": {$ref: "#/components/responses/Refusal"}
    delete:
      responses:
        "204": {description: The account and its notes are gone.}
        "401": {$ref: "#/components/responses/Refusal"}
  /notes:
    get:
      responses:
        "200":
          description: The user's notes, oldest first.
          content:
            application/json:
              schema:
                type: object
                required: [notes]
                properties:
                  notes:
                    type: array
                    items: {$ref: "#/components/schemas/Note"}
        "401": {$ref: "#/components/responses/Refusal"}
    post:
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/NoteChange"
              required: [text]
      responses:
        "201": {$ref: "#/components/responses/Note"}
        "400": {$ref: "#/components/responses/Refusal"}
        "401": {$ref: "#/components/responses/Refusal"}
        "422": {$ref: "#/components/responses/Refusal"}
  /notes/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer}}
    get:
      responses:
        "200": {$ref: "#/components/responses/Note"}
        "401": {$ref: "#/components/responses/Refusal"}
        "404": {$ref: "#/components/responses/Refusal"}
    patch:
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NoteChange"}
      responses:
        "200": {$ref: "#/components/responses/Note"}
        "400": {$ref: "#/components/responses/Refusal"}
        "401": {$ref: "#/components/responses/Refusal"}
        "404": {$ref: "#/components/responses/Refusal"}
        "422": {$ref: "#/components/responses/Refusal"}
    delete:
      responses:
        "204": {description: The note is gone.}
        "401": {$ref: "#/components/responses/Refusal"}
        "404": {$ref: "#/components/responses/Refusal"}
  /rooms/{room}/messages:
    parameters:
      - {name: room, in: path, required: true, schema: {type: string}}
    get:
      responses:
        "200":
          description: The room's latest messages.
          content:
            application/json:
              schema:
                type: object
                required: [messages]
                properties:
                  messages:
                    type: array
                    items:
                      type: object
                      required: [from, text]
                      properties:
                        from: {$ref: "#/components/schemas/Name"}
                        text: {type: string}
        "401": {$ref: "#/components/responses/Refusal"}
        "422": {$ref: "#/components/responses/Refusal"}
components:
  schemas:
    Name:
      type: string
      pattern: "^[a-z0-9][a-z0-9._-]{1,39}$"
    Note:
      type: object
      required: [id, text, done]
      additionalProperties: false
      properties:
        id: {type: integer, minimum: 1}
        text: {type: string, minLength: 1, maxLength: 500}
        done: {type: boolean}
    NoteChange:
      type: object
      additionalProperties: false
      properties:
        text: {type: string}
        done: {type: boolean}
  requestBodies:
    Credentials:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [name, password]
            additionalProperties: false
            properties:
              name: {type: string}
              password: {type: string, format: password}
  responses:
    NewSession:
      description: The user is signed in. The token also comes as a cookie.
      content:
        application/json:
          schema:
            type: object
            required: [name, token]
            properties:
              name: {$ref: "#/components/schemas/Name"}
              token: {type: string}
    Note:
      description: The note.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Note"}
    Refusal:
      description: Why the request was refused.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: {type: string}
