openapi: 3.1.0
info: {title: Waiting list, version: "1"}
servers:
  - url: /api
paths:
  /people:
    get:
      responses:
        "200":
          description: Those who have confirmed.
          content:
            application/json:
              schema:
                type: array
                items: {type: string, format: email}
        "303": {description: Sign in first.}
    post:
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [email]
              properties:
                email: {type: string, format: email}
      responses:
        "201": {description: They are on the list.}
        "400": {description: There is no email.}
  /people/{email}:
    delete:
      parameters:
        - {name: email, in: path, required: true, schema: {type: string}}
      responses:
        "204": {description: They are off the list.}
        "404": {description: They were not on it.}
