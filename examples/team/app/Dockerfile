# docker build --build-arg SERVICE=web --build-arg VERSION=1.0 -t registry.example.com/shop/web:1.0 .
FROM node:24-alpine
ARG SERVICE
ARG VERSION
ENV SERVICE=$SERVICE VERSION=$VERSION
COPY *.mjs /app/
CMD ["sh", "-c", "exec node /app/$SERVICE.mjs"]
